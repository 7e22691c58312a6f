#include "tb/cosim/replay/evidence.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "tb/cosim/replay/replay.h"
#include "tb/cosim/replay/shrink.h"
#include "tb/cosim/wave/probe.h"

bool evidence_play(const Evidence *evidence, Watcher watcher, Error *failure) {
  Unit unit;
  Step last;
  unit_start(&unit, &evidence->setup);
  drive(&unit, source_from_trace(&(TraceReader){.trace = &evidence->trace}), watcher, &last);
  if (unit_failed(&unit)) {
    char *who = xasprintf("the %s %s", unit.port->info->title, dut_name(evidence->setup.dut));
    char *when = xasprintf("at cycle %" PRIu64 " of the replay", last.cycle);
    char *explanation = unit_explain(&unit, &last.in, who, when);
    fail_with(failure, STATUS_MISMATCH, "%s", explanation);
    if (evidence->origin) error_append(failure, "\n  from:     %s", evidence->origin);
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
  uint64_t unseen; /* steps still to pass over */
} Camera;

static void film(void *context, const Unit *unit, const Step *step) {
  Camera *camera = context;
  if (camera->unseen && !unit_failed(unit)) {
    camera->unseen--;
    return;
  }
  wave_move_to(camera->wave,
               &(GpuMoment){step->cycle, camera->evidence->launch, camera->evidence->kernel});
  probe_sample(&camera->probe, unit, &step->in, step->reset);
}

bool evidence_write_wave(const Evidence *evidence, const char *path, uint64_t cycles,
                         Error *error) {
  UnitSetup setup = evidence->setup;
  setup.silent = true;
  if (setup.shim && !(setup.shim = variant_load(&setup.dut->design, VARIANT_TRACED, error)))
    return false;
  uint64_t steps = evidence->trace.steps;
  Camera camera = {evidence, wave_open(path, error), .unseen = steps - MIN(steps, cycles)};
  if (!camera.wave) return false;
  probe_attach(&camera.probe, camera.wave, &setup, evidence->sm, false);
  Unit unit;
  Step last;
  unit_start(&unit, &setup);
  drive(&unit, source_from_trace(&(TraceReader){.trace = &evidence->trace}),
        (Watcher){film, &camera}, &last);
  unit_end(&unit);
  probe_free(&camera.probe);
  return wave_close(camera.wave, error);
}

static bool write_replay(const Evidence *evidence, const char *path, Error *error) {
  const Dut *dut = evidence->setup.dut;
  Replay replay = {.params = dut->design.port.params,
                   .has_policy = dut->reference_is_policy,
                   .rtl_file = dut->design.built_in ? NULL : dut->design.file,
                   .origin = (char *)evidence->origin,
                   .seed = evidence->setup.seed,
                   .trace = evidence->trace};
  return replay_write(&replay, path, error);
}

/* The path as a word of a shell command, without the folder if that is the current one. */
static void append_path(Error *failure, const char *path) {
  char *here = getcwd(NULL, 0);
  size_t length = here ? strlen(here) : 0;
  if (here && !strncmp(path, here, length) && path[length] == '/') path += length + 1;
  free(here);
  const char *quote = path[strcspn(path, " \t\n'\"\\$`&|;<>()*?[]{}~#!")] ? "'" : "";
  error_append(failure, "%s", quote);
  for (; *path; path++) error_append(failure, *path == '\'' ? "'\\'%c" : "%c", *path);
  error_append(failure, "%s", quote);
}

static void append_file(Error *failure, const char *label, const char *command, const char *path,
                        Error *problem) {
  if (problem->message) {
    error_append(failure, "\n  %-9s not written: %s", label, problem->message);
  } else {
    error_append(failure, "\n  %-9s %s ", label, command);
    append_path(failure, path);
  }
  error_clear(problem);
}

static char *path_of(const Evidence *evidence, const char *name) {
  return evidence->folder ? xasprintf("%s/%s", evidence->folder, name) : xstrdup(name);
}

void evidence_leave(Evidence *evidence, Error *failure) {
  char *replay = path_of(evidence, "mismatch.replay"), *wave = path_of(evidence, "mismatch.fst");
  Error replay_problem = {0}, wave_problem = {0};
  evidence_write_wave(evidence, wave, EVIDENCE_WAVE_CYCLES, &wave_problem);
  bool repeats = evidence->is_shrunk || shrink(&evidence->setup, &evidence->trace);
  write_replay(evidence, replay, &replay_problem);
  append_file(failure, "replay:", "heddle verify --replay", replay, &replay_problem);
  append_file(failure, "waveform:", "heddle wave", wave, &wave_problem);
  if (!repeats) error_append(failure, "\n  The unit did not fail again on the same inputs.");
  free(replay);
  free(wave);
}
