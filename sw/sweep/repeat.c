#include "sw/sweep/repeat.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "sw/run/locate.h"

#define INSIST "; --repeats 5 repeats it all the same"

static bool runs_a_workload(const Sweep *sweep, size_t job) {
  char *file = job_locate(sweep, job);
  bool is_ours = file && is_workload(file);
  free(file);
  return is_ours;
}

char *repeat_obstacle(const Sweep *sweep, size_t job, const Receipt *receipt) {
  const Input *altered = inputs_find(&receipt->inputs, INPUT_ALTERED);
  const Input *unknown = inputs_find(&receipt->inputs, INPUT_UNKNOWN);
  if (receipt->unrepeatable && *receipt->unrepeatable) return xstrdup(receipt->unrepeatable);
  if (sweep->study->are_repeats_asked || (!altered && !unknown) || runs_a_workload(sweep, job))
    return NULL;
  return altered ? xasprintf("each run adds to %s, or builds on it" INSIST, basename(altered->path))
                 : xasprintf("its side effects are not known, since %s" INSIST, unknown->path);
}

bool needs_repeat(const Sweep *sweep, size_t job, const Receipt *receipt) {
  if (receipt->status || !receipt->readings || !receipt->readings[0].counts[0] ||
      arrlenu(receipt->readings) >= sweep->study->repeats)
    return false;
  char *obstacle = repeat_obstacle(sweep, job, receipt);
  bool is_safe = !obstacle;
  free(obstacle);
  return is_safe;
}

/* The built-in references are signed off against their Verilog; a user's needs this run's word. */
static Engine fastest_engine(const RunOptions *options, bool has_references) {
  if (options->engine <= ENGINE_MODEL || options->memory) return options->engine;
  return has_references || !options->cosim.rtl_files[0] ? ENGINE_MODEL : ENGINE_RTL;
}

static void add_number(RunOptions *options, const char *name, const char *prefix, uint64_t number) {
  char *value = xasprintf("%s%" PRIu64, prefix, number);
  run_options_add(options, name, value);
  free(value);
}

RunOptions quick_options(const RunOptions *options, bool has_references, uint32_t repeat) {
  RunOptions quick = {0};
  for (const Setting *each = options->settings;
       each < options->settings + arrlen(options->settings); each++)
    if (!run_option_is(each->name, OPTION_INERT)) run_options_add(&quick, each->name, each->value);
  /* Of an option that is given twice, the last counts. */
  run_options_add(&quick, "engine", engine_names[fastest_engine(options, has_references)]);
  run_options_add(&quick, "detail", "0");
  run_options_add(&quick, "launch-entries", "0");
  if (!repeat) return quick;
  /* A limit that the run only just kept should not fail its repeat. */
  if (options->max_cycles)
    add_number(&quick, "max-cycles", "", MIN(2 * options->max_cycles, INT64_MAX));
  add_number(&quick, "set", "noise.seed=", options->config.noise_seed + repeat);
  return quick;
}
