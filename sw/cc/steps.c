/* The small steps that every part of a build shares. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "sw/cc/build.h"
#include "sw/cc/libraries.h"

enum { OBJECT_LIMIT = 1 << 30 }; /* bytes */

const Toolchain *toolchain_for(Compiler compiler) {
  return compiler == COMPILER_NVCC ? &nvcc_toolchain : &clang_toolchain;
}

const char *build_format(Build *build, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = xvasprintf(format, arguments);
  va_end(arguments);
  arrput(build->strings, text);
  return text;
}

const char *build_temporary(Build *build, const char *suffix) {
  return build_format(build, "%s/%zu%s", build->scratch, arrlenu(build->strings), suffix);
}

char *build_read(Build *build, const char *path, size_t *size) {
  char *bytes = file_read(path, OBJECT_LIMIT, size, build->error);
  if (bytes) arrput(build->strings, bytes);
  return bytes;
}

void add_words(Process *process, char *const *words) {
  for (size_t i = 0; i < arrlenu(words); i++) process_add(process, words[i]);
}

void add_dependency_options(Build *build, Process *process, const Unit *unit) {
  const Request *request = build->request;
  const char *target = request->dependency_target;
  if (request->writes_dependencies && !target) target = unit->name;
  add_words(process, request->dependency);
  if (unit->rule) process_add(process, "-MF", unit->rule);
  if (target) process_add(process, "-MT", target);
}

/* The tool's diagnostics went to the terminal, so it runs once more to have them read. */
static void explain_failure(Build *build, Process *process, const char *task) {
  char *diagnostics = NULL;
  process_run(process, &diagnostics, build->error);
  const NvidiaLibrary *library = diagnostics ? nvidia_library_missed(diagnostics) : NULL;
  if (library)
    fail(build->error, "could not %s: it needs %s, which Heddle %s", task, library->title,
         library->has_standin ? "has only in part; see docs/cuda.md" : "does not have");
  else
    fail(build->error, "could not %s", task);
  free(diagnostics);
}

bool build_step(Build *build, Process *process, const char *task) {
  if (build->request->verbose) {
    fputs("#$", stderr);
    for (size_t i = 0; i < arrlenu(process->argv); i++) fprintf(stderr, " %s", process->argv[i]);
    fputc('\n', stderr);
  }
  int status = process_run(process, NULL, build->error);
  if (status > 0) explain_failure(build, process, task);
  process_free(process);
  return status == 0;
}

bool build_pass(Build *build, Process *process, const Unit *unit) {
  return build_step(build, process, build_format(build, "compile %s", unit->source));
}
