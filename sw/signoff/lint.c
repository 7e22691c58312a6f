/* Lint: every warning that Verilator has, at the GPU's size. */
#include <ctype.h>
#include <inttypes.h>

#include "base/alloc.h"
#include "base/file.h"
#include "sw/signoff/step.h"
#include "tb/cosim/verilator/run.h"

#define WARNING "%Warning-"

/* A warning starts "%Warning-CODE: FILE:LINE:COLUMN: TEXT". A path may hold colons too. */
static void read_warning(const Signoff *signoff, char *text, json_t *step) {
  char *code = text + strlen(WARNING), *file = strstr(code, ": "), *line = file, *rest;
  while (line && (line = strchr(line + 1, ':')) && !isdigit((unsigned char)line[1])) continue;
  if (!line) return;
  *file = *line = '\0';
  json_t *warning = add_item(step, "warnings");
  set_place(signoff, warning, file + strlen(": "), (unsigned)strtoul(line + 1, &rest, 10));
  set_text(warning, "code", "%s", code);
  set_text(warning, "text", "%s", rest + strspn(rest, ":0123456789 "));
  char *suffix = xasprintf(" %s", code);
  set_waiver(warning, waiver_at_place(signoff, WAIVE_LINT, warning, suffix));
  free(suffix);
}

/* The top module's name is the port's, so its file need not match it. */
static bool run_lint(const Signoff *signoff, json_t *step, Error *error) {
  const Design *design = &signoff->dut.design;
  Process arguments = {0};
  process_add(&arguments, "--lint-only", "-Wall", "-Wno-DECLFILENAME", "--assert", "--unroll-count",
              "256", "--top-module", design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    process_addf(&arguments, "-G%s", design->parameters[i]);
  char *folder = make_scratch_folder(error);
  char *said = folder ? verilator_run(design, folder, &arguments, error) : NULL;
  list_at(step, "warnings");
  for (char *rest = said, *line; (line = strsep(&rest, "\n"));)
    if (has_prefix(line, WARNING)) read_warning(signoff, line, step);
  size_t count = json_array_size(list_at(step, "warnings"));
  set_text(step, "summary", "%zu warning%s", count, count == 1 ? "" : "s");
  remove_scratch_folder(folder);
  free(said);
  return said;
}

void lint_start(Signoff *signoff, json_t *step) {
  static const Job job = {STEP_LINT, RANK_FIRST, .work = run_lint};
  job_add(signoff, &job, step, "lint");
}

bool lint_conclude(Signoff *signoff, json_t *step) {
  (void)signoff;
  if (!json_object_get(step, "warnings")) return false;
  uint64_t open = 0, waived = 0;
  FOR_EACH_ITEM(warning, step, "warnings") {
    if (!is_librarys(warning)) ++*(is_waived(warning) ? &waived : &open);
  }
  set_count(step, "open", open);
  set_count(step, "waived", waived);
  set_text(step, "summary", "%" PRIu64 " warning%s, and %" PRIu64 " waived", open,
           open == 1 ? "" : "s", waived);
  return !open;
}
