#include "sw/synth/row.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/paths.h"
#include "sw/cc/cc.h"
#include "sw/run/locate.h"
#include "sw/run/subrun.h"
#include "sw/synth/result.h"

enum { MAX_WORDS = 5, MAX_COUNT_BYTES = 32 };

#define USUAL_ACTIVITY "thermal", "416", "5"

const char *const usual_activity[] = {USUAL_ACTIVITY, NULL};

/* Each fills a V100 and takes a second or two. They have barriers, divergent loads, branches, and
 * launches that reuse data. */
static const char *const quick_workloads[][MAX_WORDS] = {
    {USUAL_ACTIVITY},           {"reduce", "1280"},       {"pathfinder", "163680", "4"},
    {"matvec", "163840", "16"}, {"btree", "184320", "5"}, {"fft", "1280"},
};

/* ---- Cycles ---- */

typedef struct {
  const SynthRequest *request;
  const char *const *command;
  bool is_shipped;
} Run;

static double count_cycles(const Run *run, Error *error) {
  Process heddle = subrun_begin_quick(run->request->activity.options);
  json_t *stats = subrun_finish(&heddle, run->command, run->is_shipped, error);
  double cycles = json_number_at(stats, "total.cycles");
  if (stats && !(cycles > 0)) fail(error, "%s counted no cycles", run->command[0]);
  json_decref(stats);
  return cycles;
}

static bool store_cycles(void *run, const char *folder, Error *error) {
  char *text = xasprintf("%.0f\n", count_cycles(run, error));
  char *path = xasprintf("%s/cycles", folder);
  bool ok = !error->message && file_write(path, text, strlen(text), error);
  free(path);
  free(text);
  return ok;
}

/* The runtime holds the model and the compiler's passes. */
static bool key_of_workload(void *context, Digest *key, Error *error) {
  const Run *run = context;
  const GpuConfig *config = run->request->config;
  digest_bytes(key, (unsigned[]){config->warp_policy, config->block_policy}, 2 * sizeof(unsigned));
  for (size_t i = 0; config_keys[i]; i++) {
    char value[CONFIG_TEXT_BYTES];
    config_format(config, i, value);
    digest_text(key, value);
  }
  for (const char *const *word = run->command; *word; word++) digest_text(key, *word);
  char *runtime = install_path("lib/heddle/libcudart.so.13");
  char *source = workload_path(run->command[0]);
  char *executable = cc_cached_executable(source, COMPILER_CLANG, error);
  bool ok = executable && digest_file(key, runtime, error) && digest_file(key, executable, error);
  free(executable);
  free(runtime);
  free(source);
  return ok;
}

/* Those of a shipped workload under a built-in policy are kept, since every row needs the
 * default's. */
static double cycles_of(Run run, Error *error) {
  if (!run.is_shipped || run.request->rtl_file) return count_cycles(&run, error);
  char *folder = cache_get_checked("cycles", key_of_workload, store_cycles, &run, error);
  if (!folder) return NAN;
  char *path = xasprintf("%s/cycles", folder),
       *text = file_read(path, MAX_COUNT_BYTES, NULL, error);
  double cycles = text ? strtod(text, NULL) : NAN;
  if (text && !(cycles > 0)) fail(error, "%s is damaged; remove its folder", path);
  free(text);
  free(path);
  free(folder);
  return cycles;
}

static double measure_speedup(const SynthRequest *request, const SynthRequest *baseline,
                              Error *error) {
  const char *const *given = request->activity.command;
  size_t count = given ? 1 : COUNT_OF(quick_workloads);
  double logs = 0;
  for (size_t i = 0; i < count && !error->message; i++) {
    const char *const *command = given ? given : quick_workloads[i];
    logs -= log(cycles_of((Run){request, command, !given}, error));
    if (!error->message) logs += log(cycles_of((Run){baseline, command, !given}, error));
  }
  return exp(logs / (double)count);
}

/* ---- Costs ---- */

/* The default policy of the port that `result` is for. */
static json_t *measure_baseline(SynthRequest baseline, const json_t *result, Error *error) {
  return port_find(json_text_at(result, "port"), &baseline.port, error)
             ? synth_run(&baseline, error)
             : NULL;
}

/* A process that fills the cache. If it fails, its parent will find out why. */
static pid_t start_helper(SynthRequest request, const SynthRequest *baseline) {
  fflush(NULL);
  pid_t helper = fork();
  if (helper) return helper;
  Error error = {0};
  request.activity.command = NULL;
  json_t *result = synth_run(&request, &error);
  if (result && baseline) measure_baseline(*baseline, result, &error);
  _exit(STATUS_OK);
}

static void put_row(json_t *result, const json_t *baseline, json_t *ice40, double speedup) {
  json_t *row =
      json_pack("{sO sO}", "baseline", json_object_get(baseline, "policy"), "ice40", ice40);
  double clocks =
      json_number_at(baseline, "layout.delay_ns") / json_number_at(result, "layout.delay_ns");
  result_put(row, "speedup", speedup, 4);
  result_put(row, "speedup_in_time", speedup * clocks, 4);
  json_object_set_new(result, "row", row);
}

json_t *row_measure(const SynthRequest *request, const char *const *gpu_options, Error *error) {
  GpuConfig plain = *request->config, defaults = config_default();
  plain.warp_policy = defaults.warp_policy;
  plain.block_policy = defaults.block_policy;
  plain.rtl = defaults.rtl;
  SynthRequest asic = *request,
               fpga = {request->config, request->port, request->rtl_file, .target = SYNTH_ICE40};
  SynthRequest baseline = {&plain,
                           .cells = request->cells,
                           .scope = SYNTH_LAYOUT_ONLY,
                           .has_no_gates = request->has_no_gates,
                           .has_no_rams = request->has_no_rams,
                           .activity.options = gpu_options};
  asic.activity.is_shipped = !asic.activity.command;
  if (asic.activity.is_shipped) asic.activity.command = usual_activity;

  pid_t helpers[] = {start_helper(asic, NULL), start_helper(fpga, &baseline)};
  double speedup = measure_speedup(request, &baseline, error);
  json_t *result = error->message ? NULL : synth_run(&asic, error);
  for (size_t i = 0; i < COUNT_OF(helpers); i++)
    if (helpers[i] > 0) waitpid(helpers[i], NULL, 0);
  json_t *ice40 = result ? synth_run(&fpga, error) : NULL;
  json_t *theirs = ice40 ? measure_baseline(baseline, result, error) : NULL;
  if (theirs) put_row(result, theirs, ice40, speedup);
  json_decref(ice40);
  json_decref(theirs);
  if (error->message) json_decref(result);
  return error->message ? NULL : result;
}
