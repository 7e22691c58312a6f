#include "sw/signoff/step.h"

#include <inttypes.h>
#include <math.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "tb/formal/engine/budget.h"
#include "tb/signoff/mutants.h"
#include "tb/stimulus/sizes.h"

enum { ANSWER_SECONDS = 2 }; /* left to a job, between its work and the pool's deadline */

/* ---- Findings ---- */

void set_place(const Signoff *signoff, json_t *finding, const char *file, unsigned line) {
  set_text(finding, "file", "%s", file);
  set_count(finding, "line", line);
  set_text(finding, "owner", is_library_file(&signoff->dut.design, file) ? "library" : "design");
}

void set_waiver(json_t *finding, const Waiver *waiver) {
  if (!waiver) return;
  set_text(finding, "waived", "%s", waiver->reason);
  set_count(finding, "waiver_line", (uint64_t)waiver->line);
}

const Waiver *waiver_at_place(const Signoff *signoff, WaiverKind kind, const json_t *finding,
                              const char *suffix) {
  char *name = xasprintf("%s:%" PRIu64 "%s", basename(text_at(finding, "file")),
                         count_at(finding, "line"), suffix);
  const Waiver *waiver = waiver_find(signoff->waivers, kind, name, 0);
  free(name);
  return waiver;
}

/* ---- Jobs ---- */

typedef struct {
  Signoff *signoff;
  const Job *job;
  json_t *item;
  char *title;
} Running;

static void answer(json_t *item, const Error *error) {
  if (error->message) {
    set_result(item, error->status == STATUS_MISMATCH ? RESULT_FAILED : RESULT_ERROR);
    set_text(item, "message", "%s", error->message);
  }
  pool_answer(item);
}

static void work(void *context) {
  const Running *running = context;
  Error error = {0};
  set_result(running->item, RESULT_PASSED);
  if (running->job->work(running->signoff, running->item, &error)) error_clear(&error);
  answer(running->item, &error);
}

static void done(void *context, json_t *filled, bool ended) {
  Running *running = context;
  Signoff *signoff = running->signoff;
  json_t *item = running->item;
  json_object_update(item, filled);
  double so_far = processor_seconds();
  signoff->seconds[running->job->step] += so_far - signoff->seconds_counted;
  signoff->seconds_counted = so_far;
  if (!filled) set_result(item, ended ? RESULT_ERROR : RESULT_UNFINISHED);
  if (!filled && ended) set_text(item, "message", "its process died, perhaps for lack of memory");
  Result result = RESULT_PASSED, *worst = &signoff->results[running->job->step];
  while (!has_result(item, result)) result++;
  *worst = MAX(*worst, result);

  if (result == RESULT_FAILED && !signoff->fault.message) {
    fail_with(&signoff->fault, STATUS_MISMATCH, "%s", text_at(item, "message"));
    signoff->pool.cancelled = true;
  }
  if (result == RESULT_ERROR && !signoff->trouble.message)
    fail(&signoff->trouble, "%s: %s", running->title, text_at(item, "message"));
  if (result == RESULT_UNFINISHED && !signoff->pool.cancelled && !running->job->is_minor)
    json_array_append_new(list_at(signoff->report, "no_time_for"), json_text(running->title));
  if (result >= RESULT_ERROR)
    progress("%s: %s", running->title, result_names[result]);
  else if (filled && *text_at(filled, "summary"))
    progress("%s: %s", running->title, text_at(filled, "summary"));
  if (result < RESULT_UNFINISHED && running->job->then) running->job->then(signoff, item);
  free(running->title);
  free(running);
}

void job_add(Signoff *signoff, const Job *job, json_t *item, const char *title, ...) {
  Running *running = xmalloc(sizeof *running);
  va_list arguments;
  va_start(arguments, title);
  *running = (Running){signoff, job, item, xvasprintf(title, arguments)};
  va_end(arguments);
  pool_add(&signoff->pool, (Task){xstrdup(running->title), job->rank, work, done, running});
}

double job_deadline(const Signoff *signoff, double share) {
  return fmin(wall_seconds() + share * signoff->request->minutes * 60,
              signoff->pool.deadline - ANSWER_SECONDS);
}

uint64_t job_effort(const Signoff *signoff, uint64_t each_minute) {
  return (uint64_t)ceil(signoff->request->effort * (double)each_minute);
}

bool job_open(const Signoff *signoff, const PortParams *params, Dut *dut, Error *error) {
  const SignoffRequest *request = signoff->request;
  if (!request->rtl_file) return dut_built_in(dut, params, error);
  *dut = (Dut){0};
  if (signoff->dut.design.file && !design_takes_size(&signoff->dut.design, params, error))
    return false;
  PortParams both[PORT_KINDS] = {port_params(&request->config, PORT_WARP),
                                 port_params(&request->config, PORT_BLOCK)};
  both[params->kind] = *params;
  return dut_from_file(dut, request->rtl_file, both, request->named, error);
}

bool job_bench(const Signoff *signoff, const Bench *bench, const char *name, json_t *item,
               Error *error) {
  BenchTally tally;
  bool passed = bench_run(bench, &tally);
  set_count(item, "cycles", tally.cycles);
  set_count(item, "decisions", tally.decisions);
  set_count(item, "resets", tally.resets);
  if (tally.out_of_time) set_result(item, RESULT_UNFINISHED);
  if (passed) return true;
  /* The fault stands even if the time runs out while it is being shrunk. */
  fail_with(error, STATUS_MISMATCH, "%s fails a bench, and there was no time to explain how",
            dut_name(bench->unit.dut));
  answer(item, error);
  char *path = xasprintf("%s/%s", signoff->request->folder, name);
  bench_explain(bench, &tally, &(EvidencePlace){.name = path}, error);
  free(path);
  return false;
}

PortParams small_params(const Signoff *signoff) {
  static const struct {
    const char *suffix;
    uint32_t value;
  } cuts[] = {{"_patience", 200}, {"_active", 2},  {"_victims", 3},
              {"_decay", 5},      {"_samples", 3}, {"_lull", 3}};
  const Design *design = &signoff->dut.design;
  PortParams params = params_at_size(&design->port.params, SIZE_ODD);
  for (const Parameter *parameter = port_parameters(params.kind); parameter->name; parameter++)
    for (size_t i = 0; design->built_in && i < COUNT_OF(cuts); i++)
      if (has_suffix(parameter->name, cuts[i].suffix))
        parameter_set(parameter, &params, cuts[i].value);
  return params;
}

PortParams tiny_params(const Signoff *signoff) {
  PortParams params = small_params(signoff);
  if (params.kind == PORT_WARP)
    params.warp.warps = 4, params.warp.blocks = params.warp.slots = 2;
  else
    params.block.sms = 3, params.block.sm_blocks = 2;
  return params;
}

bool job_open_tiny(const Signoff *signoff, Dut *dut, Error *error) {
  static const char *const narrow[] = {"HEDDLE_XW=3", "HEDDLE_YW=2", "HEDDLE_KW=2"};
  PortParams params = tiny_params(signoff);
  if (!job_open(signoff, &params, dut, error)) return false;
  for (size_t i = 0; dut->design.built_in && params.kind == PORT_BLOCK && i < COUNT_OF(narrow); i++)
    arrput(dut->design.defines, xstrdup(narrow[i]));
  return true;
}
