/* The runner of proofs, for the root of the checkout. It exits with 1 if a proof does not hold. */
#include <string.h>

#include "base/alloc.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/formal/prove/solve.h"

static const char usage[] =
    "usage: prove try FOLDER HARNESS [-kDEPTH] [NAME=VALUE | -DMACRO=VALUE]...\n"
    "       prove targets FOLDER quick|all   print the verdict files of the listed proofs\n"
    "       prove row FOLDER NAME            write one of those files\n"
    "       prove check FOLDER quick|all     print those that do not say proved\n"
    "       prove lint                       lint the harness of each\n"
    "$RTL is the Verilog to prove, and $PROOF_SECONDS each solver's time. A cover must be reached\n"
    "within $COVER_CYCLES.";

static unsigned setting(const char *variable, unsigned usual) {
  const char *text = getenv(variable);
  return text ? (unsigned)strtoul(text, NULL, 10) : usual;
}

/* Returns the verdict, which the caller frees. */
static char *solve(const Proof *proof, const Solver *solver, const char *folder) {
  Error error = {0};
  char *verdict = xstrdup(proof_solve(proof, solver, folder, &error) ? "proved" : error.message);
  error_clear(&error);
  return verdict;
}

static bool try_words(char **words, size_t count, const Solver *solver, bool *holds, Error *error) {
  Proof proof = {0};
  bool ok = proof_parse(&proof, words + 1, count - 1, error);
  if (ok) {
    char *verdict = solve(&proof, solver, words[0]);
    puts(verdict);
    *holds = !strcmp(verdict, "proved");
    free(verdict);
  }
  proof_free(&proof);
  return ok;
}

/* As the arguments of `prove try`, and then the verdict. */
static void print_row(FILE *stream, const Proof *proof, const char *verdict) {
  fputs(proof->harness, stream);
  if (proof->depth) fprintf(stream, " -k%u", proof->depth);
  for (size_t i = 0; i < arrlenu(proof->settings); i++) fprintf(stream, " %s", proof->settings[i]);
  fprintf(stream, ": %s\n", verdict);
}

static bool write_verdict(const Proof *proof, const Solver *solver, const char *folder,
                          Error *error) {
  char *work = xasprintf("%s/%s", folder, proof->name), *verdict = solve(proof, solver, work);
  char *path = proof_verdict_path(proof, folder);
  Output output;
  bool ok = output_open(&output, path, FILE_UNGUARDED, error);
  if (ok) print_row(output.stream, proof, verdict);
  print_row(stdout, proof, verdict);
  ok = ok && output_commit(&output, error);
  free(path);
  free(verdict);
  free(work);
  return ok;
}

static bool is_chosen(const Proof *proof, const char *choice) {
  return !strcmp(choice, "all") || (proof->quick && !strcmp(choice, "quick")) ||
         !strcmp(choice, proof->name);
}

/* Prints and frees a line, if there is one. */
static bool print_line(char *line) {
  if (!line) return false;
  puts(line);
  free(line);
  return true;
}

static bool visit(const Proof *proof, const char *command, const char *folder, const Solver *solver,
                  bool *holds, Error *error) {
  if (!strcmp(command, "row")) return write_verdict(proof, solver, folder, error);
  if (!strcmp(command, "lint")) return proof_lint(proof, solver, error);
  if (!strcmp(command, "targets")) return print_line(proof_verdict_path(proof, folder));
  if (strcmp(command, "check") != 0) return fail(error, "%s", usage);
  if (print_line(proof_complaint(proof, folder))) *holds = false;
  return true;
}

static bool run(int argc, char **argv, const Solver *solver, bool *holds, Error *error) {
  if (argc > 2 && !strcmp(argv[1], "try"))
    return try_words(argv + 2, (size_t)argc - 2, solver, holds, error);
  bool lints = argc == 2 && !strcmp(argv[1], "lint");
  if (!lints && argc != 4) return fail(error, "%s", usage);

  const char *choice = lints ? "all" : argv[3];
  Proof *proofs;
  bool ok = proofs_read(&proofs, error), any = false;
  for (size_t i = 0; ok && i < arrlenu(proofs); i++) {
    if (!is_chosen(&proofs[i], choice)) continue;
    any = true;
    ok = visit(&proofs[i], argv[1], argv[2], solver, holds, error);
  }
  proofs_free(proofs);
  return ok && (any || fail(error, "no listed proof is '%s'", choice));
}

int main(int argc, char **argv) {
  enum { SECONDS = 600, COVER_CYCLES = 300 };
  const char *own_rtl = getenv("RTL");
  char *rtl = own_rtl ? xstrdup(own_rtl) : install_path("share/heddle/rtl");
  char *checkers = install_path("share/heddle/tb/checkers");
  Solver solver = {rtl, checkers, setting("PROOF_SECONDS", SECONDS),
                   setting("COVER_CYCLES", COVER_CYCLES)};
  Error error = {0};
  bool holds = true, ok = run(argc, argv, &solver, &holds, &error);
  free(checkers);
  free(rtl);
  return ok ? !holds : error_report(&error);
}
