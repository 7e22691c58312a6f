#include "tests/support/test.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"

static char *scratch_parent, *scratch;
static char **kept;

static const char *keep(char *text) {
  arrput(kept, text);
  return text;
}

static void clean_up(void) {
  remove_scratch_folder(scratch_parent);
  strings_free(kept);
}

const char *scratch_folder(void) {
  if (scratch) return scratch;
  Error error = {0};
  assert_ok(scratch_parent = make_scratch_folder(&error), &error);
  scratch = xasprintf("%s/scratch folder", scratch_parent);
  assert_ok(make_folders(scratch, &error), &error);
  atexit(clean_up);
  return scratch;
}

const char *scratch_path(const char *name) {
  return keep(xasprintf("%s/%s", scratch_folder(), name));
}

const char *scratch_write(const char *name, const char *text) {
  Error error = {0};
  const char *path = scratch_path(name);
  assert_ok(file_write(path, text, strlen(text), &error), &error);
  return path;
}

const char *scratch_read(const char *name) {
  Error error = {0};
  char *text = file_read(scratch_path(name), 1 << 28, NULL, &error);
  assert_ok(text, &error);
  return keep(text);
}

Outcome shell(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *command = keep(xvasprintf(format, arguments));
  va_end(arguments);

  Process process = {.folder = scratch_folder()};
  process_add(&process, "sh", "-c");
  process_addf(&process, "exec </dev/null >../stdout 2>../stderr\n%s", command);
  const char *bin = keep(install_path("bin"));
  process_setenv(&process, "PATH", keep(xasprintf("%s:%s", bin, getenv("PATH"))));
  process_setenv(&process, "ROOT", keep(absolute_path(".")));
  process_setenv(&process, "MAKEFLAGS", "");
  Error error = {0};
  int status = process_run(&process, NULL, &error);
  process_free(&process);
  assert_ok(status >= 0, &error);
  return (Outcome){status, scratch_read("../stdout"), scratch_read("../stderr")};
}

uint64_t test_seed(uint64_t usual) {
  const char *given = getenv("SEED");
  uint64_t seed = given ? strtoull(given, NULL, 10) : usual;
  print_message("replay with SEED=%" PRIu64 "\n", seed);
  return seed;
}

void check_status(Outcome outcome, int expected, const char *file, int line) {
  if (outcome.status == expected) return;
  fprintf(stderr, "exit status %d, expected %d\n--- stdout\n%s--- stderr\n%s", outcome.status,
          expected, outcome.out, outcome.err);
  _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
  if (text && strstr(text, part)) return;
  fprintf(stderr, "expected \"%s\" in:\n%s\n", part, text ? text : "(nothing)");
  _fail(file, line);
}

const char *compiler_of(void **state) {
  if (!strcmp(*state, "nvcc") && !process_on_path("nvcc")) skip();
  return *state;
}
