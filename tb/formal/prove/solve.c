#include "tb/formal/prove/solve.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/process.h"

typedef struct {
  const Solver *solver;
  const char *folder;
  char *log; /* what the last tool printed */
} Run;

/* The harnesses' folder, the checkers', and then every folder of the Verilog. */
static char **search_path(const Solver *solver) {
  static const char *const patterns[] = {"*/", "*/*/"};
  char **folders = NULL;
  arrput(folders, xstrdup(FORMAL_FOLDER));
  arrput(folders, xstrdup(solver->checkers));
  for (size_t p = 0; p < COUNT_OF(patterns); p++) {
    char *pattern = xasprintf("%s/%s", solver->rtl, patterns[p]);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) arrput(folders, xstrdup(found.gl_pathv[i]));
    globfree(&found);
    free(pattern);
  }
  return folders;
}

static bool found(const Run *run, const char *text) { return run->log && strstr(run->log, text); }

/* Runs a tool, frees it, and keeps what it printed in NAME.log. */
static bool run_tool(Run *run, Process *tool, const char *name, Error *error) {
  free(run->log);
  run->log = NULL;
  char *path = xasprintf("%s/%s.log", run->folder, name);
  int status = process_run(tool, &run->log, error);
  bool ok = (status >= 0 && file_write(path, run->log, strlen(run->log), error)) ||
            fail(error, "ERROR %s", error->message);
  if (ok && status) {
    const char *cause = found(run, "ERROR: ") ? strstr(run->log, "ERROR: ") + strlen("ERROR: ")
                                              : "the tool crashed";
    ok = fail(error, "ERROR %.*s; see %s", (int)strcspn(cause, "\n"), cause, path);
  }
  process_free(tool);
  free(path);
  return ok;
}

static bool write_circuits(Run *run, const Proof *proof, Error *error) {
  char **folders = search_path(run->solver), *lines;
  size_t size;
  FILE *stream = open_memstream(&lines, &size);
  fprintf(stream, "%s\n%s\n%u", run->folder, proof->harness, proof->depth);
  for (size_t i = 0; i < arrlenu(folders); i++) fprintf(stream, "\n-I%s", folders[i]);
  for (size_t i = 0; i < arrlenu(proof->settings); i++) fprintf(stream, "\n%s", proof->settings[i]);
  fclose(stream);
  Process yosys = {0};
  process_add(&yosys, "yosys", "-q", "-c");
  process_addf(&yosys, "%s/model.tcl", FORMAL_FOLDER);
  process_setenv(&yosys, "PROOF", lines);
  strings_free(folders);
  free(lines);
  return run_tool(run, &yosys, "yosys", error);
}

/* ABC exits with 0 whatever it finds, so the caller reads its log. */
static bool run_abc(Run *run, const char *circuit, const char *engine, const char *then,
                    Error *error) {
  Process abc = {.folder = run->folder};
  process_add(&abc, "yosys-abc", "-c");
  process_addf(&abc, "read_aiger %s.aig; fold; strash; %s -T %u; %s", circuit, engine,
               run->solver->seconds, then);
  return run_tool(run, &abc, circuit, error);
}

/* Yosys's simulator prints "Assert[ion] HARNESS.NAME (place) failed." in each cycle. */
static void append_broken(const char *log, Error *error) {
  struct {
    char *key;
    bool value;
  } *seen = NULL;
  sh_new_strdup(seen);
  for (const char *at = log; (at = strstr(at, "Assert")); at++) {
    char *line = xstrndup(at, strcspn(at, "\n")), *name = strchr(line, '.');
    if (name && strstr(line, "failed")) {
      name[strcspn(name, " ")] = '\0';
      if (shgeti(seen, name) < 0) error_append(error, " %s", name + 1);
      shput(seen, name, true);
    }
    free(line);
  }
  shfree(seen);
}

/* Fails if the solver found a trace. It is then found again with no rewriting, so that it fits the
 * design, and replayed for the names of the assertions that it breaks. */
static bool has_no_trace(Run *run, const char *circuit, const char *verdict, Error *error) {
  if (!found(run, "was asserted")) return true;
  if (!run_abc(run, circuit, "bmc3 -g", "write_cex -a trace.aiw", error)) return false;
  Process yosys = {.folder = run->folder};
  process_add(&yosys, "yosys", "-p");
  process_addf(&yosys,
               "read_rtlil %s.il; sim -zinit -clock clk_i -r trace.aiw -map %s.map -vcd trace.vcd",
               circuit, circuit);
  if (!run_tool(run, &yosys, "trace", error)) return false;
  fail(error, "%s", verdict);
  append_broken(run->log, error);
  error_append(error, "; see %s/trace.vcd", run->folder);
  return false;
}

static bool holds(Run *run, const char *circuit, const char *engine, const char *success,
                  const char *verdict, Error *error) {
  return run_abc(run, circuit, engine, "", error) && has_no_trace(run, circuit, verdict, error) &&
         (found(run, success) || fail(error, "UNDECIDED after %u s", run->solver->seconds));
}

static bool holds_for(Run *run, const char *circuit, unsigned cycles, const char *verdict,
                      Error *error) {
  char *engine = xasprintf("dc2; bmc3 -g -F %u", cycles);
  char *success = xasprintf("No output asserted in %u frames", cycles);
  bool ok = holds(run, circuit, engine, success, verdict, error);
  free(success);
  free(engine);
  return ok;
}

static bool holds_always(Run *run, unsigned depth, Error *error) {
  if (!depth)
    return holds(run, "asserts", "dc2; scorr; dc2; pdr", "Property proved", "FAILED", error);
  return holds_for(run, "asserts", depth, "FAILED", error) &&
         holds_for(run, "step", depth + 1, "NOT INDUCTIVE", error);
}

static bool reaches_covers(Run *run, Error *error) {
  char *engine = xasprintf("dc2; bmc3 -a -F %u", run->solver->cover_cycles);
  bool ok = run_abc(run, "covers", engine, "", error) &&
            ((found(run, "All ") && found(run, " outputs are found to be SAT")) ||
             fail(error, "VACUOUS a cover was not reached; see %s/covers.log", run->folder));
  free(engine);
  return ok;
}

bool proof_solve(const Proof *proof, const Solver *solver, const char *folder, Error *error) {
  Run run = {solver, folder, NULL};
  bool ok = make_folders(folder, error) && write_circuits(&run, proof, error) &&
            holds_always(&run, proof->depth, error) && reaches_covers(&run, error);
  free(run.log);
  return ok;
}

bool proof_lint(const Proof *proof, const Solver *solver, Error *error) {
  char **folders = search_path(solver);
  Process verilator = {0};
  process_add(&verilator, "verilator", "--lint-only", "-Wall", "-DFORMAL");
  process_add(&verilator, FORMAL_FOLDER "/waivers.vlt", "--top-module", proof->harness);
  process_addf(&verilator, FORMAL_FOLDER "/%s.v", proof->harness);
  for (size_t i = 0; i < arrlenu(folders); i++) process_add(&verilator, "-y", folders[i]);
  for (size_t i = 0; i < arrlenu(proof->settings); i++)
    process_addf(&verilator, "%s%s", *proof->settings[i] == '-' ? "" : "-G", proof->settings[i]);
  strings_free(folders);
  return process_check(&verilator, error);
}
