#include "sw/signoff/signoff.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/paths.h"
#include "sw/signoff/page.h"
#include "sw/signoff/step.h"
#include "tb/formal/engine/budget.h"
#include "tb/signoff/mutants.h"
#include "tb/stimulus/sizes.h"

enum { SIGNOFF_VERSION = 1, REPORT_SECONDS = 1, REAL_DIGITS = 10 };

#define STEP_ROW(ID, key, title) {key##_start, key##_conclude},
static const struct {
  void (*start)(Signoff *signoff, json_t *step);
  bool (*conclude)(Signoff *signoff, json_t *step);
} steps[] = {SIGNOFF_STEPS(STEP_ROW)};

/* ---- Progress ---- */

static double started;

void progress(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = xvasprintf(format, arguments);
  va_end(arguments);
  unsigned seconds = (unsigned)(wall_seconds() - started);
  fprintf(stderr, "[%2u:%02u] %s\n", seconds / 60, seconds % 60, text);
  free(text);
}

static void say_waiting(const char *titles) { progress("still at: %s", titles); }

/* ---- Before the steps ---- */

static bool open_design(Signoff *signoff, Error *error) {
  const SignoffRequest *request = signoff->request;
  PortParams params[PORT_KINDS] = {port_params(&request->config, PORT_WARP),
                                   port_params(&request->config, PORT_BLOCK)};
  if (!design_check_settings(&request->rtl_file, 1, params, error) ||
      !job_open(signoff, &params[request->port], &signoff->dut, error))
    return false;
  const Port *port = &signoff->dut.design.port;
  PortKind other = port->params.kind == PORT_WARP ? PORT_BLOCK : PORT_WARP;
  return !request->named[other] ||
         fail(error, "%s is a %s, so --%s-sched cannot be its reference", request->rtl_file,
              port->info->title, port_infos[other].name);
}

static char *usual_waivers(const Design *design) {
  if (design->built_in) return install_path("share/heddle/tb/signoff/built_in.waivers");
  const char *dot = strrchr(basename(design->file), '.');
  int length = dot ? (int)(dot - design->file) : (int)strlen(design->file);
  return xasprintf("%.*s.waivers", length, design->file);
}

static bool read_waivers(Signoff *signoff, Error *error) {
  const Design *design = &signoff->dut.design;
  const char *given = signoff->request->waivers;
  char *path = given ? absolute_path(given) : usual_waivers(design);
  bool exists = given || file_exists(path);
  json_object_set_new(
      signoff->report, "waivers",
      json_pack("{s:o,s:[]}", "file", exists ? json_text(path) : json_null(), "stale"));
  bool ok = !exists || waivers_read(&signoff->waivers, path,
                                    design->built_in ? dut_name(&signoff->dut) : NULL, error);
  free(path);
  return ok;
}

static bool describe_design(Signoff *signoff, Error *error) {
  const Dut *dut = &signoff->dut;
  const Design *design = &dut->design;
  Digest digest = {0};
  if (!design_digest(design, &digest, error)) return false;
  json_t *about = json_object_get(signoff->report, "design");
  char *size = size_text(&design->port.params);
  set_text(about, "name", "%s", dut_name(dut));
  set_text(about, "port", "%s", design->port.info->name);
  json_object_set_new(about, "built_in", json_boolean(design->built_in));
  set_text(about, "gpu", "%s", signoff->request->config.name);
  set_text(about, "size", "%s", size);
  json_object_set_new(about, "reference",
                      dut->reference.name ? json_text(dut->reference.name) : json_null());
  set_text(about, "digest", "%016" PRIx64, digest.low);
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    json_array_append_new(list_at(about, "parameters"), json_text(design->parameters[i]));
  for (size_t i = 0; i < arrlenu(design->sources); i++)
    json_array_append_new(
        list_at(about, is_library_file(design, design->sources[i]) ? "library_files" : "files"),
        json_text(design->sources[i]));
  free(size);
  return true;
}

static json_t *new_report(const SignoffRequest *request) {
  json_t *report = json_pack(
      "{s:s,s:i,s:b,s:b,s:b,s:n,s:[],s:s,s:o,s:I,s:f,s:f,s:{}}", "format", "heddle-signoff",
      "version", SIGNOFF_VERSION, "passed", false, "complete", false, "goals_met", false, "fault",
      "no_time_for", "heddle", HEDDLE_VERSION, "command", json_text(request->command), "seed",
      (json_int_t)request->seed, "minutes", request->minutes, "effort", request->effort, "design");
  for (StepId id = 0; id < STEPS; id++)
    json_object_set_new(
        report, step_keys[id],
        json_pack("{s:s,s:b}", "status", result_names[RESULT_SKIPPED], "passed", false));
  return report;
}

/* ---- After them ---- */

static bool cites_waiver(const json_t *value, int line) {
  if (count_at(value, "waiver_line") == (uint64_t)line) return true;
  for (size_t i = 0; i < json_array_size(value); i++)
    if (cites_waiver(json_array_get(value, i), line)) return true;
  const char *key;
  json_t *member;
  json_object_foreach((json_t *)value, key, member) {
    if (cites_waiver(member, line)) return true;
  }
  return false;
}

/* The built-in policies share a file of waivers, and each has only some of the sources. */
static bool is_for_another_policy(const Design *design, const Waiver *waiver) {
  size_t length = strcspn(waiver->key, ":");
  if (!design->built_in || waiver->kind == WAIVE_TOGGLE || !waiver->key[length]) return false;
  for (size_t i = 0; i < arrlenu(design->sources); i++) {
    const char *name = basename(design->sources[i]);
    if (strlen(name) == length && has_prefix(waiver->key, name)) return false;
  }
  return true;
}

/* Only a step that ran to its end can tell that a waiver has nothing left to waive. */
static void find_stale_waivers(Signoff *signoff) {
  for (const Waiver *waiver = signoff->waivers;
       waiver < signoff->waivers + arrlenu(signoff->waivers); waiver++) {
    StepId id = waiver->kind == WAIVE_LINT     ? STEP_LINT
                : waiver->kind == WAIVE_MUTANT ? STEP_MUTANTS
                                               : STEP_COVERAGE;
    if (signoff->results[id] > RESULT_SHORT ||
        is_for_another_policy(&signoff->dut.design, waiver) ||
        cites_waiver(json_object_get(signoff->report, step_keys[id]), waiver->line))
      continue;
    json_t *stale = add_item(json_object_get(signoff->report, "waivers"), "stale");
    set_count(stale, "line", (uint64_t)waiver->line);
    set_text(stale, "kind", "%s", waiver_kind_names[waiver->kind]);
    set_text(stale, "name", "%s", waiver->key);
  }
}

static void conclude(Signoff *signoff) {
  json_t *report = signoff->report;
  Result worst = RESULT_PASSED;
  for (StepId id = 0; id < STEPS; id++) {
    json_t *step = json_object_get(report, step_keys[id]);
    Result *result = &signoff->results[id];
    if (signoff->request->skips[id])
      *result = RESULT_SKIPPED;
    else if (!steps[id].conclude(signoff, step))
      *result = MAX(*result, RESULT_SHORT);
    set_result(step, *result);
    if (*result != RESULT_SKIPPED)
      set_count(step, "processor_seconds", (uint64_t)signoff->seconds[id]);
    json_object_set_new(step, "passed", json_boolean(*result == RESULT_PASSED));
    worst = MAX(worst, *result);
  }
  find_stale_waivers(signoff);
  bool has_stale = json_array_size(list_at(json_object_get(report, "waivers"), "stale"));
  if (worst < RESULT_ERROR && !signoff->request->skips[STEP_RANDOM] &&
      !count_at(json_object_get(report, step_keys[STEP_RANDOM]), "cycles_at_size"))
    fail(&signoff->trouble, "there was no time for a bench at the GPU's size; raise --minutes");
  if (signoff->fault.message) set_text(report, "fault", "%s", signoff->fault.message);
  if (signoff->trouble.message) set_text(report, "error", "%s", signoff->trouble.message);
  json_object_set_new(report, "passed",
                      json_boolean(!signoff->fault.message && !signoff->trouble.message));
  json_object_set_new(report, "complete", json_boolean(worst <= RESULT_SHORT));
  json_object_set_new(report, "goals_met", json_boolean(worst == RESULT_PASSED && !has_stale));
  set_count(report, "seconds", (uint64_t)(wall_seconds() - started));
  set_count(report, "processor_seconds", (uint64_t)processor_seconds());
}

/* A file that is saved in the meantime would leave some steps with one design, and some another. */
static void check_unchanged(Signoff *signoff) {
  Digest digest = {0};
  if (!design_digest(&signoff->dut.design, &digest, &signoff->trouble)) return;
  if (digest.low !=
      strtoull(text_at(json_object_get(signoff->report, "design"), "digest"), NULL, 16))
    fail(&signoff->trouble, "the design's files changed during the sign-off");
}

static void run_steps(Signoff *signoff) {
  const SignoffRequest *request = signoff->request;
  const json_t *about = json_object_get(signoff->report, "design");
  signoff->pool = (Pool){signoff->scratch, request->jobs,
                         started + request->minutes * 60 - REPORT_SECONDS, .waiting = say_waiting};
  progress("signing off %s at %s, with --seed %" PRIu64 " and --jobs %u", text_at(about, "name"),
           text_at(about, "size"), request->seed, request->jobs);
  for (StepId id = 0; id < STEPS; id++)
    if (!request->skips[id])
      steps[id].start(signoff, json_object_get(signoff->report, step_keys[id]));
  signoff->seconds_counted = processor_seconds();
  pool_run(&signoff->pool);
  check_unchanged(signoff);
  conclude(signoff);
}

json_t *signoff_run(const SignoffRequest *request, Error *error) {
  started = request->started;
  Signoff signoff = {request, .report = new_report(request)};
  char *json = xasprintf("%s/signoff.json", request->folder);
  char *page = xasprintf("%s/signoff.html", request->folder);
  bool ok = open_design(&signoff, error) && describe_design(&signoff, error) &&
            read_waivers(&signoff, error) && make_folders(request->folder, error) &&
            output_check(json, FILE_SIGNOFF, error) &&
            output_check(page, FILE_SIGNOFF_PAGE, error) &&
            (signoff.scratch = make_scratch_folder(error));
  if (ok) run_steps(&signoff);
  ok = ok &&
       json_write_file(json, FILE_SIGNOFF, signoff.report,
                       JSON_INDENT(1) | JSON_REAL_PRECISION(REAL_DIGITS), error) &&
       page_write(page, signoff.report, error);
  const Error *worst = signoff.fault.message ? &signoff.fault : &signoff.trouble;
  if (ok && worst->message) fail_with(error, worst->status, "%s", worst->message);
  remove_scratch_folder(signoff.scratch);
  error_clear(&signoff.fault);
  error_clear(&signoff.trouble);
  waivers_free(signoff.waivers);
  dut_free(&signoff.dut);
  free(json);
  free(page);
  if (!ok) json_decref(signoff.report);
  return ok ? signoff.report : NULL;
}

void signoff_print(const json_t *report, FILE *stream) {
  for (StepId id = 0; id < STEPS; id++) {
    const json_t *step = json_object_get(report, step_keys[id]);
    fprintf(stream, "%-9s %-11s %s\n", step_keys[id], text_at(step, "status"),
            text_at(step, "summary"));
  }
  const json_t *waivers = json_object_get(report, "waivers");
  FOR_EACH_ITEM(stale, waivers, "stale")
  fprintf(stream, "%s:%" PRIu64 ": the waiver of %s is stale\n", text_at(waivers, "file"),
          count_at(stale, "line"), text_at(stale, "name"));
  FOR_EACH_ITEM(title, report, "no_time_for")
  fprintf(stream, "no time for: %s\n", json_string_value(title));
  fprintf(stream, "%s: %s\n", text_at(json_object_get(report, "design"), "name"),
          page_verdict(report));
}
