#include "tb/cosim/replay/evidence.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "tb/cosim/diagnosis/spotlight.h"
#include "tb/cosim/replay/replay.h"
#include "tb/cosim/replay/shrink.h"
#include "tb/cosim/wave/probe.h"

/* One seed gives each variant's registers different values at power-on. So a fault that depends on
 * those may need another seed to show in another variant. */
enum { SEEDS = 16 };

bool evidence_play(const Evidence *evidence, Watcher watcher, Error *failure) {
  SchedulerUnit unit;
  Step last;
  unit_start(&unit, &evidence->setup);
  drive(&unit, source_from_trace(&(TraceReader){.trace = &evidence->trace}), watcher, &last);
  if (unit_failed(&unit)) {
    char *who = xasprintf("the %s %s", unit.port->info->title, dut_name(evidence->setup.dut));
    char *when = xasprintf("at cycle %" PRIu64 " of the replay", last.cycle);
    char *explanation = unit_explain(&unit, &last.in, who, when);
    fail_with(failure, STATUS_MISMATCH, "%s", explanation);
    free(who);
    free(when);
    free(explanation);
  }
  unit_end(&unit);
  return !unit_failed(&unit);
}

typedef struct {
  const Evidence *evidence;
  Wave *wave;
  Probe probe;
  Spotlight *spotlight; /* NULL with no diagnosis */
  uint64_t unseen;      /* steps still to pass over */
} Camera;

static void film(void *context, const SchedulerUnit *unit, const Step *step) {
  Camera *camera = context;
  if (camera->unseen && !unit_failed(unit)) {
    camera->unseen--;
    return;
  }
  const Evidence *evidence = camera->evidence;
  wave_move_to(camera->wave, step->cycle < evidence->launch_cycle
                                 ? &(GpuMoment){.cycle = step->cycle, .kernel = "earlier"}
                                 : &(GpuMoment){.cycle = step->cycle,
                                                .launch = evidence->launch,
                                                .kernel = evidence->kernel});
  probe_sample(&camera->probe, unit, &step->in, step->reset);
  if (camera->spotlight) spotlight_sample(camera->spotlight, unit, step);
}

static bool film_trace(const Evidence *evidence, const Diagnosis *diagnosis, const UnitSetup *setup,
                       const char *path, uint64_t cycles, bool *has_failed, Error *error) {
  uint64_t steps = evidence->trace.steps;
  Camera camera = {evidence, wave_create(path, error), .unseen = steps - MIN(steps, cycles)};
  if (!camera.wave) return false;
  probe_attach(&camera.probe, camera.wave, setup, evidence->sm, false);
  char *scope = probe_scope(&setup->dut->design.port, evidence->sm);
  if (diagnosis) camera.spotlight = spotlight_attach(diagnosis, camera.wave, scope, setup);
  SchedulerUnit unit;
  Step last;
  unit_start(&unit, setup);
  drive(&unit, source_from_trace(&(TraceReader){.trace = &evidence->trace}),
        (Watcher){film, &camera}, &last);
  unit_end(&unit);
  *has_failed = unit_failed(&unit);
  probe_free(&camera.probe);
  if (diagnosis) spotlight_free(camera.spotlight);
  free(scope);
  return wave_close(camera.wave, error);
}

/* Of the last `cycles` clocks. If the unit `fails`, so does the waveform, or the error says that it
 * does not. */
static bool write_wave(const Evidence *evidence, const Diagnosis *diagnosis, bool fails,
                       const char *path, uint64_t cycles, Error *error) {
  UnitSetup setup = diagnosis ? diagnosis->history->unit.setup : evidence->setup;
  setup.silent = true;
  if (setup.shim && !(setup.shim = variant_load(&setup.dut->design, VARIANT_TRACED, error)))
    return false;
  for (unsigned i = 0; i < SEEDS; i++, setup.seed++) {
    bool has_failed;
    if (!film_trace(evidence, diagnosis, &setup, path, cycles, &has_failed, error)) return false;
    if (has_failed || !fails) return true;
  }
  return fail(error, "%s does not show the failure: the unit passed when it was traced", path);
}

/* A variant that cannot be built is reported with the files that need it. */
static Diagnosis *append_diagnosis(const Evidence *evidence, Error *failure) {
  UnitSetup setup = evidence->setup;
  Error ignored = {0};
  if (setup.shim) setup.shim = variant_load(&setup.dut->design, VARIANT_BENCH, &ignored);
  unsigned seeds = ignored.message ? 0 : setup.shim == evidence->setup.shim ? 1 : SEEDS;
  error_clear(&ignored);
  Diagnosis *diagnosis = NULL;
  for (; seeds && !(diagnosis = diagnose(&setup, &evidence->trace)); seeds--) setup.seed++;
  if (diagnosis) diagnosis_append(diagnosis, failure);
  if (evidence->origin && !evidence->kernel)
    error_append(failure, "\n  from:     %s", evidence->origin);
  return diagnosis;
}

bool evidence_review(const Evidence *evidence, const char *wave, Error *failure, Error *error) {
  bool fails = failure->message;
  Diagnosis *diagnosis = fails ? append_diagnosis(evidence, failure) : NULL;
  bool ok = !wave || write_wave(evidence, diagnosis, fails, wave, UINT64_MAX, error);
  diagnosis_free(diagnosis);
  return ok;
}

static bool write_replay(const Evidence *evidence, const char *path, Error *error) {
  const Dut *dut = evidence->setup.dut;
  Replay replay = {.params = dut->design.port.params,
                   .has_policy = dut->reference_is_policy,
                   .rtl_file = dut->design.built_in ? NULL : dut->design.file,
                   .origin = (char *)evidence->origin,
                   .seed = evidence->setup.seed,
                   .skips_quiet = evidence->setup.skips_quiet,
                   .trace = evidence->trace};
  struct stat status;
  return replay_write(&replay, path, error) &&
         ((replay.trace.steps <= REPLAY_MAX_CYCLES && !stat(path, &status) &&
           status.st_size <= REPLAY_MAX_BYTES) ||
          fail(error, "%s is too long to be replayed", path));
}

static void append_file(Error *failure, const char *label, const char *command,
                        const PlacedFile *file, Error *problem) {
  if (problem->message)
    error_append(failure, "\n  %-9s %s", label, problem->message);
  else
    error_append(failure, "\n  %-9s %s %s", label, command, file->word);
  error_clear(problem);
}

/* On the variant that will replay it, whichever one the run had. */
static bool shrink_for_replay(Evidence *evidence, Error *error) {
  UnitSetup setup = evidence->setup;
  if (setup.shim && !(setup.shim = variant_load(&setup.dut->design, VARIANT_BENCH, error)))
    return false;
  unsigned seeds = setup.shim == evidence->setup.shim ? 1 : SEEDS;
  for (unsigned i = 0; i < seeds; i++, setup.seed++) {
    if (!shrink(&setup, &evidence->trace)) continue;
    evidence->setup = setup;
    return true;
  }
  return false;
}

void evidence_leave(const Evidence *evidence, Error *failure) {
  Evidence shrunk = *evidence;
  if (!evidence->is_shrunk)
    shrunk.trace.words = memcpy(xmalloc(evidence->trace.capacity * sizeof(uint64_t)),
                                evidence->trace.words, evidence->trace.used * sizeof(uint64_t));
  Diagnosis *diagnosis = append_diagnosis(evidence, failure);
  Error replay_problem = {0}, wave_problem = {0};
  bool repeats = evidence->is_shrunk || shrink_for_replay(&shrunk, &replay_problem);
  Claim claim = place_claim(&evidence->place);
  write_replay(&shrunk, claim.replay.path, &replay_problem);
  write_wave(evidence, diagnosis, repeats, claim.wave.path, EVIDENCE_WAVE_CYCLES, &wave_problem);
  append_file(failure, "replay:", "heddle verify --replay", &claim.replay, &replay_problem);
  append_file(failure, "waveform:", "heddle wave", &claim.wave, &wave_problem);
  if (!repeats) error_append(failure, "\n  The unit did not fail again on the same inputs.");
  place_release(&claim);
  diagnosis_free(diagnosis);
  if (!evidence->is_shrunk) trace_free(&shrunk.trace);
}
