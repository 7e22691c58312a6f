#include "sw/synth/row.h"

#include <math.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/synth/result.h"

enum { MAX_WORDS = 5, LOG_LIMIT = 1 << 26, SHOWN_BYTES = 2000 };

#define USUAL_ACTIVITY "thermal", "416", "5"

const char *const usual_activity[] = {USUAL_ACTIVITY, NULL};

/* Each fills a V100 and takes a second or two. They have barriers, divergent loads, branches, and
 * launches that reuse data.
 */
static const char *const quick_workloads[][MAX_WORDS] = {
    {USUAL_ACTIVITY},           {"reduce", "1280"},       {"pathfinder", "163680", "4"},
    {"matvec", "163840", "16"}, {"btree", "184320", "5"}, {"fft", "1280"},
};

/* A heddle command that runs meanwhile, and leaves a JSON file. */
typedef struct {
  Process process;
  char *json, *log;
} Task;

typedef struct {
  char *folder;
  Task *tasks; /* stb_ds array: the iCE40, and then each program under the scheduler and the default
                */
} Row;

static Task *add_task(Row *row, const char *command, const char *json_option,
                      const char *const *options) {
  size_t number = arrlenu(row->tasks);
  Task task = {.json = xasprintf("%s/%zu.json", row->folder, number),
               .log = xasprintf("%s/%zu.log", row->folder, number)};
  task.process.log = task.log;
  arrput(task.process.argv, install_path("bin/heddle"));
  process_add(&task.process, command, json_option, task.json);
  process_add_all(&task.process, options);
  arrput(row->tasks, task);
  return &arrlast(row->tasks);
}

static void add_run(Row *row, const char *const *options, const char *engine,
                    const char *const *command) {
  Process *run = &add_task(row, "run", "--stats", options)->process;
  process_add(run, "--engine", engine, "--detail", "0", "--launch-entries", "0", "--");
  process_add_all(run, command);
}

static json_t *finish(Task *task, Error *error) {
  int status = task->process.pid > 0 ? process_wait(&task->process) : -1;
  json_t *root = json_load_file(task->json, 0, NULL);
  if (!error->message && status && !json_is_false(json_object_get(root, "fits"))) {
    size_t size = 0;
    char *log = file_read(task->log, LOG_LIMIT, &size, error);
    if (log && size) log[size - 1] = '\0';
    if (log)
      fail(error, "heddle %s ended with status %d:\n%s", task->process.argv[1], status,
           log + size - MIN(size, SHOWN_BYTES));
    free(log);
  }
  process_free(&task->process);
  free(task->json);
  free(task->log);
  return root;
}

static double cycles_of(Task *task, Error *error) {
  json_t *stats = finish(task, error);
  double cycles = result_number(stats, "total.cycles");
  json_decref(stats);
  return cycles;
}

/* A user's program may write files, so its runs take turns; the quick workloads write none. */
static double measure_speedup(Row *row, Error *error) {
  double logs = 0, programs = 0;
  for (size_t i = 1; i < arrlenu(row->tasks); i++) {
    Task *task = &row->tasks[i];
    if (!task->process.pid && !error->message) process_start(&task->process, error);
    logs += (i % 2 ? -1 : 1) * log(cycles_of(task, error));
    programs += (double)(i % 2);
  }
  return exp(logs / programs);
}

static json_t *measure_default(const SynthRequest *request, const json_t *result, Error *error) {
  GpuConfig config = *request->config, defaults = config_default();
  config.warp_policy = defaults.warp_policy;
  config.block_policy = defaults.block_policy;
  config.rtl = defaults.rtl;
  SynthRequest baseline = {&config, .cells = request->cells, .scope = SYNTH_LAYOUT_ONLY,
                           .has_no_gates = request->has_no_gates,
                           .has_no_rams = request->has_no_rams};
  return port_find(result_text(result, "port"), &baseline.port, error) ? synth_run(&baseline, error)
                                                                       : NULL;
}

static void put_row(json_t *result, const json_t *baseline, json_t *ice40, double speedup) {
  json_t *row =
      json_pack("{sO sO}", "baseline", json_object_get(baseline, "policy"), "ice40", ice40);
  result_put(row, "speedup", speedup, 4);
  result_put(row, "speedup_in_time",
             speedup * result_number(baseline, "layout.delay_ns") /
                 result_number(result, "layout.delay_ns"),
             4);
  json_object_set_new(result, "row", row);
}

json_t *row_measure(const SynthRequest *request, const char *const *gpu_options, Error *error) {
  Row row = {.folder = make_scratch_folder(error)};
  if (!row.folder) return NULL;
  process_add(&add_task(&row, "synth", "--json", request->run_options)->process, "--target",
              "ice40");
  for (size_t i = 0; i < (request->activity ? 1 : COUNT_OF(quick_workloads)); i++) {
    const char *const *command = request->activity ? request->activity : quick_workloads[i];
    add_run(&row, request->run_options, request->rtl_file ? "rtl" : "model", command);
    add_run(&row, gpu_options, "model", command);
  }
  for (size_t i = 0; i < (request->activity ? 1 : arrlenu(row.tasks)) && !error->message; i++)
    process_start(&row.tasks[i].process, error);

  SynthRequest own = *request;
  if (!own.activity) own.activity = usual_activity;
  json_t *result = error->message ? NULL : synth_run(&own, error);
  json_t *baseline = result ? measure_default(request, result, error) : NULL;
  double speedup = measure_speedup(&row, error);
  json_t *ice40 = finish(&row.tasks[0], error);
  if (!error->message) put_row(result, baseline, ice40, speedup);
  json_decref(baseline);
  json_decref(ice40);
  arrfree(row.tasks);
  remove_scratch_folder(row.folder);
  if (error->message) json_decref(result);
  return error->message ? NULL : result;
}
