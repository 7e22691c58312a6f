#include "sw/synth/row.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/synth/result.h"

enum { MAX_WORDS = 5 };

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
  const GpuConfig *config;
  const char *const *options, *const *command;
  bool has_verilog;
} Run;

static bool run_into(void *context, const char *folder, Error *error) {
  const Run *run = context;
  Process heddle = {0};
  arrput(heddle.argv, install_path("bin/heddle"));
  process_add(&heddle, "run");
  process_addf(&heddle, "--stats=%s/stats.json", folder);
  process_add_all(&heddle, run->options);
  process_add(&heddle, "--engine", run->has_verilog ? "rtl" : "model", "--detail", "0",
              "--launch-entries", "0", "--");
  process_add_all(&heddle, run->command);
  return process_check(&heddle, error);
}

/* The runtime holds the model and the compiler's passes. */
static bool key_of_workload(void *context, Digest *key, Error *error) {
  const Run *run = context;
  digest_bytes(key, (unsigned[]){run->config->warp_policy, run->config->block_policy},
               2 * sizeof(unsigned));
  for (size_t i = 0; config_keys[i]; i++) {
    char value[CONFIG_TEXT_BYTES];
    config_format(run->config, i, value);
    digest_text(key, value);
  }
  for (const char *const *word = run->command; *word; word++) digest_text(key, *word);
  char *runtime = install_path("lib/heddle/libcudart.so.13");
  char *source = install_path("share/heddle/workloads/%s.cu", run->command[0]);
  bool ok = digest_file(key, runtime, error) && digest_file(key, source, error);
  free(runtime);
  free(source);
  return ok;
}

/* Those of a shipped workload under a built-in policy are kept, since every row needs the
 * default's. */
static double cycles_of(Run run, bool is_shipped, Error *error) {
  bool is_kept = is_shipped && !run.has_verilog;
  char *folder = is_kept ? cache_get_checked("cycles", key_of_workload, run_into, &run, error)
                         : make_scratch_folder(error);
  double cycles = NAN;
  if (folder && (is_kept || run_into(&run, folder, error))) {
    char *path = xasprintf("%s/stats.json", folder);
    json_t *stats = json_load_file(path, 0, NULL);
    cycles = result_number(stats, "total.cycles");
    if (!(cycles > 0)) fail(error, "%s counted no cycles", run.command[0]);
    json_decref(stats);
    free(path);
  }
  if (is_kept)
    free(folder);
  else
    remove_scratch_folder(folder);
  return cycles;
}

static double measure_speedup(const SynthRequest *request, const SynthRequest *baseline,
                              Error *error) {
  size_t count = request->activity ? 1 : COUNT_OF(quick_workloads);
  double logs = 0;
  for (size_t i = 0; i < count && !error->message; i++) {
    const char *const *command = request->activity ? request->activity : quick_workloads[i];
    Run theirs = {baseline->config, baseline->run_options, command, false};
    Run ours = {request->config, request->run_options, command, request->rtl_file};
    logs -= log(cycles_of(ours, !request->activity, error));
    if (!error->message) logs += log(cycles_of(theirs, !request->activity, error));
  }
  return exp(logs / (double)count);
}

/* ---- Costs ---- */

/* The default policy of the port that `result` is for. */
static json_t *measure_baseline(SynthRequest baseline, const json_t *result, Error *error) {
  return port_find(result_text(result, "port"), &baseline.port, error) ? synth_run(&baseline, error)
                                                                       : NULL;
}

/* A process that fills the cache. If it fails, its parent will find out why. */
static pid_t start_helper(SynthRequest request, const SynthRequest *baseline) {
  fflush(NULL);
  pid_t helper = fork();
  if (helper) return helper;
  Error error = {0};
  request.activity = NULL;
  json_t *result = synth_run(&request, &error);
  if (result && baseline) measure_baseline(*baseline, result, &error);
  _exit(STATUS_OK);
}

static void put_row(json_t *result, const json_t *baseline, json_t *ice40, double speedup) {
  json_t *row =
      json_pack("{sO sO}", "baseline", json_object_get(baseline, "policy"), "ice40", ice40);
  double clocks =
      result_number(baseline, "layout.delay_ns") / result_number(result, "layout.delay_ns");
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
                           .run_options = gpu_options};
  if (!asic.activity) asic.activity = usual_activity;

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
