#include "tb/stimulus/bench.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "tb/cosim/replay/evidence.h"
#include "tb/cosim/replay/shrink.h"
#include "tb/stimulus/noise.h"
#include "tb/stimulus/sizes.h"
#include "tb/stimulus/stimulus.h"
#include "tb/stimulus/wraps.h"

enum {
  TASTE_CYCLES = 1000,     /* each, unless together they would take over a third of the run */
  SCENARIO_CYCLES = 30000, /* likewise */
  SHORTEST_EPISODE = 200,
  LONGEST_EPISODE = 100000,
  LONG_EPISODE = 4500000, /* its replay must still fit in a file */
  LONGEST_NAP = 300,
  CYCLES_A_LOOK = 4096, /* at the host's clock */
  COURSES = 48,         /* through each wrap */
  LONGEST_COURSE = 2000,
  AFTER_WRAP = 100,
};

typedef struct {
  const Bench *bench;
  const Stimulus *stimulus;
  unsigned scenario; /* the stimulus's count of them for a random mix */
  void *state;
  UnitSetup setup;
  Random random;
  Noise noise;
  uint64_t length, cycle;
  uint32_t reset_period; /* on average; 0 for no resets but those that end a deadlock */
  uint32_t nap_odds;     /* per cent of quiet cycles after which the inputs hold still, */
  uint32_t nap;          /* and for how many more cycles they do */
  bool restarts;         /* the registers, in the step that is being taken */
  Wraps wraps;           /* none are followed but in the long episode's first playing */
  bool is_scout;         /* this is a child process, on another course through a wrap */
  BenchTally *tally;
} Episode;

/* An episode depends only on the bench and its number, so it can be played again. */
static Episode plan_episode(const Bench *bench, uint64_t number, bool is_long, BenchTally *tally) {
  const Port *port = &bench->unit.dut->design.port;
  Episode episode = {bench, port->params.kind == PORT_WARP ? &warp_stimulus : &block_stimulus,
                     .setup = bench->unit, .random = {bench->seed}, .tally = tally};
  Random *random = &episode.random;
  random->state = random_next(random) ^ number;
  random->state = random_next(random);
  uint32_t power_on = 1 + random_below(random, UINT32_MAX);
  episode.setup.seed = bench->zeroed ? 0 : power_on;
  uint64_t scenarios = episode.stimulus->scenario_count, tastes = 2 * scenarios;
  episode.scenario = (unsigned)scenarios;
  if (is_long) {
    episode.length = LONG_EPISODE;
  } else if (number < tastes) {
    if (number % 2 == 0) episode.scenario = (unsigned)number / 2;
    episode.length = MIN(TASTE_CYCLES, bench->cycles / 3 / tastes + 1);
  } else if (number < tastes + scenarios) {
    episode.scenario = (unsigned)(number - tastes);
    episode.length = MIN(SCENARIO_CYCLES, bench->cycles / 3 / scenarios + 1);
  } else {
    episode.length = random_magnitude(random, SHORTEST_EPISODE, LONGEST_EPISODE);
  }
  if (!is_long && episode.scenario == scenarios && random_chance(random, 50))
    episode.reset_period = random_magnitude(random, 100, number < tastes ? TASTE_CYCLES : 10000);
  episode.setup.skips_quiet = !is_long && bench->unit.shim && random_chance(random, 70);
  episode.nap_odds = is_long ? 0 : 3;
  episode.state = is_long && episode.stimulus->create_long
                      ? episode.stimulus->create_long(port, random_next(random))
                      : episode.stimulus->create(port, episode.scenario, random_next(random));
  noise_start(&episode.noise, port, episode.stimulus->shaped, random);
  return episode;
}

/* A run often leaves a quiet unit alone, which random inputs would hardly ever do. */
static bool naps(Episode *episode, const SchedulerUnit *unit, const Step *step) {
  if (!unit->claims_quiet) episode->nap = 0;
  if (episode->nap) return --episode->nap;
  if (!unit->claims_quiet || !random_chance(&episode->random, episode->nap_odds)) return false;
  FOR_EACH_SIGNAL(input, &unit->port->inputs) {
    if (input->role == SIGNAL_EVENT && signal_get(input, &step->in, 0)) return false;
  }
  episode->nap = random_magnitude(&episode->random, 1, LONGEST_NAP);
  return true;
}

/* A reference cannot be copied, but a process can. Each scout takes one course and exits; it
 * returns from here only to do that. The course of one that fails is taken for real. */
static void scout(Episode *episode) {
  BenchTally *tally = episode->tally;
  for (uint64_t course = 0; course < COURSES && !tally->swerve_cycle; course++) {
    uint64_t seed = episode->random.state + course;
    pid_t child = fork();
    int status = 0;
    if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (child && !status) continue;
    tally->swerve_cycle = episode->cycle;
    tally->swerve_seed = seed;
    if (child) return;
    close(STDERR_FILENO); /* what the Verilog prints */
    episode->is_scout = true;
    episode->length = MIN(episode->length, episode->cycle + LONGEST_COURSE);
  }
}

static void meet_wraps(Episode *episode, const SchedulerUnit *unit) {
  if (episode->is_scout && wraps_is_past(&episode->wraps, unit))
    episode->length = MIN(episode->length, episode->cycle + AFTER_WRAP);
  if (!episode->is_scout && wraps_look(&episode->wraps, unit)) scout(episode);
  if (episode->cycle == episode->tally->swerve_cycle)
    episode->stimulus->swerve(episode->state, episode->tally->swerve_seed);
}

static bool is_out_of_time(const Episode *episode) {
  double deadline = episode->bench->deadline;
  if (deadline <= 0 || episode->cycle % CYCLES_A_LOOK) return false;
  return episode->tally->out_of_time = wall_seconds() > deadline;
}

static bool next_step(void *context, const SchedulerUnit *unit, Step *step) {
  Episode *episode = context;
  episode->tally->decisions += unit_decisions(unit);
  if (episode->bench->activity && episode->cycle)
    activity_sample(episode->bench->activity, unit, episode->restarts);
  if (episode->cycle == episode->length || is_out_of_time(episode)) return false;
  if (episode->cycle && episode->cycle % WRAPS_PERIOD == 0) meet_wraps(episode, unit);
  episode->restarts = !episode->cycle || step->reset;
  step->cycle = episode->cycle++;
  if (naps(episode, unit, step)) return true;
  step->reset = !episode->stimulus->next(episode->state, unit, &step->in) ||
                (episode->reset_period && !random_below(&episode->random, episode->reset_period));
  noise_next(&episode->noise, &episode->random, &step->in);
  if (step->reset) episode->stimulus->restart(episode->state);
  episode->tally->resets += step->reset;
  return true;
}

static void see(void *context, const SchedulerUnit *unit, const Step *step) {
  const Episode *episode = context;
  const Watcher *watcher = &episode->bench->watcher;
  if (watcher->see && !episode->is_scout) watcher->see(watcher->context, unit, step);
}

static bool play_episode(Episode *episode) {
  SchedulerUnit unit;
  Step last;
  unit_start(&unit, &episode->setup);
  drive(&unit, (Source){next_step, episode}, (Watcher){see, episode}, &last);
  if (episode->is_scout) _exit(unit_failed(&unit));
  unit_end(&unit);
  wraps_free(&episode->wraps);
  free(episode->state);
  episode->tally->cycles += episode->cycle;
  return !unit_failed(&unit);
}

bool bench_run(const Bench *bench, BenchTally *tally) {
  *tally = (BenchTally){0};
  while (tally->cycles < bench->cycles + bench->long_cycles && !tally->out_of_time) {
    bool is_long = tally->cycles >= bench->cycles;
    uint64_t end = bench->cycles + (is_long ? bench->long_cycles : 0);
    tally->long_episodes += is_long;
    Episode episode = plan_episode(bench, tally->episodes++, is_long, tally);
    episode.length = MIN(episode.length, end - tally->cycles);
    if (is_long) wraps_start(&episode.wraps, &bench->unit);
    if (!play_episode(&episode)) return false;
    tally->swerve_cycle = 0; /* a scout was killed */
  }
  return true;
}

static char *origin_of(const Episode *episode, const BenchTally *tally) {
  const Stimulus *stimulus = episode->stimulus;
  char *size = size_text(&episode->setup.dut->design.port.params);
  char *which = tally->long_episodes ? xstrdup("the long episode")
                : episode->scenario < stimulus->scenario_count
                    ? xasprintf("scenario \"%s\"", stimulus->scenario_name(episode->scenario))
                    : xasprintf("random episode %" PRIu64, tally->episodes - 1);
  char *origin = xasprintf("seed %" PRIu64 ", %s, with %s", episode->bench->seed, which, size);
  free(which), free(size);
  return origin;
}

void bench_explain(const Bench *bench, const BenchTally *tally, const EvidencePlace *place,
                   Error *error) {
  Bench again = {bench->unit, bench->seed, bench->cycles, .zeroed = bench->zeroed};
  again.unit.silent = true;
  BenchTally copy = *tally;
  Episode episode = plan_episode(&again, tally->episodes - 1, tally->long_episodes, &copy);
  char *origin = origin_of(&episode, tally);
  Evidence evidence = {episode.setup, .is_shrunk = true, .place = *place, .origin = origin};
  again.watcher = watcher_into_trace(&evidence.trace);
  play_episode(&episode);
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
