#include "tb/stimulus/bench.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "tb/cosim/replay/evidence.h"
#include "tb/cosim/replay/shrink.h"
#include "tb/stimulus/noise.h"
#include "tb/stimulus/stimulus.h"

enum {
  SCENARIO_CYCLES = 30000, /* each, unless together they would take over a third of the run */
  SHORTEST_EPISODE = 200,
  LONGEST_EPISODE = 100000,
};

typedef struct {
  const Stimulus *stimulus;
  void *state;
  UnitSetup setup;
  Random random;
  Noise noise;
  uint64_t length, cycle;
  uint32_t reset_period; /* on average; 0 for no resets but those that end a deadlock */
  BenchTally *tally;
} Episode;

static const Stimulus *stimulus_of(const Bench *bench) {
  return bench->unit.dut->design.port.params.kind == PORT_WARP ? &warp_stimulus : &block_stimulus;
}

/* An episode depends only on the bench and its number, so it can be played again. */
static Episode plan_episode(const Bench *bench, uint64_t number, BenchTally *tally) {
  Episode episode = {stimulus_of(bench), .setup = bench->unit, .random = {bench->seed},
                     .tally = tally};
  Random *random = &episode.random;
  random->state = random_next(random) ^ number;
  random->state = random_next(random);
  unsigned scenarios = episode.stimulus->scenario_count;
  uint32_t power_on = 1 + random_below(random, UINT32_MAX);
  episode.setup.seed = bench->zeroed ? 0 : power_on;
  episode.state = episode.stimulus->create(&bench->unit.dut->design.port,
                                           (unsigned)MIN(number, scenarios), random_next(random));
  if (number < scenarios) {
    episode.length = MIN(SCENARIO_CYCLES, bench->cycles / 3 / scenarios + 1);
  } else {
    episode.length = random_magnitude(random, SHORTEST_EPISODE, LONGEST_EPISODE);
    if (random_chance(random, 50)) episode.reset_period = random_magnitude(random, 100, 10000);
  }
  noise_start(&episode.noise, &bench->unit.dut->design.port, episode.stimulus->shaped, random);
  return episode;
}

static bool next_step(void *context, const SchedulerUnit *unit, Step *step) {
  Episode *episode = context;
  episode->tally->decisions += unit_decisions(unit);
  if (episode->cycle == episode->length) return false;
  step->cycle = episode->cycle++;
  step->reset = !episode->stimulus->next(episode->state, unit, &step->in) ||
                (episode->reset_period && !random_below(&episode->random, episode->reset_period));
  noise_next(&episode->noise, &episode->random, &step->in);
  if (step->reset) episode->stimulus->restart(episode->state);
  episode->tally->resets += step->reset;
  return true;
}

static bool play_episode(Episode *episode, Watcher watcher, void (*ends)(void *context)) {
  SchedulerUnit unit;
  Step last;
  unit_start(&unit, &episode->setup);
  drive(&unit, (Source){next_step, episode}, watcher, &last);
  if (ends) ends(watcher.context);
  unit_end(&unit);
  free(episode->state);
  episode->tally->cycles += episode->cycle;
  return !unit_failed(&unit);
}

bool bench_run(const Bench *bench, BenchTally *tally) {
  *tally = (BenchTally){0};
  while (tally->cycles < bench->cycles) {
    Episode episode = plan_episode(bench, tally->episodes++, tally);
    episode.length = MIN(episode.length, bench->cycles - tally->cycles);
    if (!play_episode(&episode, bench->watcher, bench->episode_ends)) return false;
  }
  return true;
}

void bench_explain(const Bench *bench, const BenchTally *tally, const EvidencePlace *place,
                   Error *error) {
  uint64_t number = tally->episodes - 1;
  const Stimulus *stimulus = stimulus_of(bench);
  char *origin = number < stimulus->scenario_count
                     ? xasprintf("seed %" PRIu64 ", scenario \"%s\"", bench->seed,
                                 stimulus->scenario_name((unsigned)number))
                     : xasprintf("seed %" PRIu64 ", random episode %" PRIu64, bench->seed, number);
  Episode episode = plan_episode(bench, number, &(BenchTally){0});
  episode.setup.silent = true;
  Evidence evidence = {episode.setup, .is_shrunk = true, .place = *place, .origin = origin};
  play_episode(&episode, watcher_into_trace(&evidence.trace), NULL);
  shrink(&evidence.setup, &evidence.trace);
  evidence.setup.silent = false;
  if (evidence_play(&evidence, (Watcher){0}, error))
    fail_with(error, STATUS_MISMATCH, "%s failed (%s), and then passed on the same inputs",
              dut_name(bench->unit.dut), origin);
  else
    evidence_leave(&evidence, error);
  trace_free(&evidence.trace);
  free(origin);
}
