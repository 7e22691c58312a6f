/* The small steps that every part of a build shares. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "sw/cc/build.h"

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
  const char *file = request->dependency_file, *target = request->dependency_target;
  if (request->writes_dependencies) {
    const char *dot = strrchr(unit->name, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - unit->name) : strlen(unit->name));
    if (!file) file = build_format(build, "%.*s.d", stem, unit->name);
    if (!target) target = unit->name;
  }
  add_words(process, request->dependency);
  if (file) process_add(process, "-MF", file);
  if (target) process_add(process, "-MT", target);
}

bool build_step(Build *build, Process *process, const char *task) {
  if (build->request->verbose) {
    fputs("#$", stderr);
    for (size_t i = 0; i < arrlenu(process->argv); i++) fprintf(stderr, " %s", process->argv[i]);
    fputc('\n', stderr);
  }
  int status = process_run(process, NULL, build->error);
  process_free(process);
  if (status > 0) fail(build->error, "could not %s", task);
  return status == 0;
}

static bool append_to_header_list(Build *build, const char *rule_path) {
  const char *earlier = "", *rule = build_read(build, rule_path, NULL);
  if (file_exists(build->header_list)) earlier = build_read(build, build->header_list, NULL);
  if (!earlier || !rule) return false;
  const char *both = build_format(build, "%s%s", earlier, rule);
  return file_write(build->header_list, both, strlen(both), build->error);
}

bool build_pass(Build *build, Process *process, const Unit *unit) {
  const char *task = build_format(build, "compile %s", unit->source);
  if (!build->header_list) return build_step(build, process, task);
  const char *rule = build_temporary(build, ".d");
  process_add(process, "-MD", "-MF", rule, "-MT", "program");
  return build_step(build, process, task) && append_to_header_list(build, rule);
}
