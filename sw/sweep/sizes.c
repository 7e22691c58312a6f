/* Running a program at several sizes. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/suggest.h"
#include "sw/sweep/programs.h"

enum { MAX_PERCENT = 100000 };

static bool is_for_workloads(const StudySize *size) { return names_match(size->name, "workloads"); }

static char *replace_all(const char *word, const char *old, const char *new) {
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  for (const char *at; (at = strcasestr(word, old)); word = at + strlen(old))
    fprintf(stream, "%.*s%s", (int)(at - word), word, new);
  fputs(word, stream);
  fclose(stream);
  return text;
}

static bool has_size(const StudyProgram *program, const StudySize *size, const char *placeholder) {
  if (is_for_workloads(size)) return program->step && arrlenu(program->command) > 1;
  for (size_t i = 0; i < arrlenu(program->command); i++)
    if (strcasestr(program->command[i], placeholder)) return true;
  return false;
}

/* A workload's first argument at some percentage, to the nearest step; or NULL. */
static char *scaled_argument(const StudyProgram *program, const char *percentage, Error *error) {
  char *digits = replace_all(percentage, "%", "");
  uint64_t percent, step = program->step;
  bool ok = parse_whole("a percentage", digits, 1, MAX_PERCENT, &percent, error);
  free(digits);
  if (!ok) return NULL;
  uint64_t steps = (strtoull(program->command[1], NULL, 10) * percent / step + 50) / 100;
  return xasprintf("%" PRIu64, MAX(steps, 1) * step);
}

static StudyProgram at_size(const StudyProgram *program, const StudySize *size,
                            const char *placeholder, const char *value) {
  StudyProgram copy = {xasprintf("%s" SIZE_SEPARATOR "%s", program->label, value),
                       .stem_length = program->stem_length, .is_shipped = program->is_shipped,
                       .line = program->line};
  for (size_t i = 0; i < arrlenu(program->command); i++)
    arrput(copy.command, is_for_workloads(size) && i == 1
                             ? xstrdup(value)
                             : replace_all(program->command[i], placeholder, value));
  return copy;
}

/* Two percentages that round alike give one program. */
static bool add_sizes(StudyProgram **sized, const StudyProgram *program, const StudySize *size,
                      const char *placeholder, Error *error) {
  char **used = NULL;
  for (size_t i = 0; i < arrlenu(size->values); i++) {
    char *value = is_for_workloads(size) ? scaled_argument(program, size->values[i], error)
                                         : xstrdup(size->values[i]);
    if (!value) break;
    bool is_new = true;
    for (size_t j = 0; j < arrlenu(used); j++) is_new &= strcmp(used[j], value) != 0;
    if (is_new) arrput(*sized, at_size(program, size, placeholder, value));
    arrput(used, value);
  }
  strings_free(used);
  return !error->message;
}

bool study_apply_size(StudyProgram **programs, const StudySize *size, size_t limit, Error *error) {
  char *placeholder = xasprintf("{%s}", size->name);
  StudyProgram *sized = NULL;
  bool is_used = false;
  for (StudyProgram *each = *programs; each < *programs + arrlen(*programs); each++) {
    if (error->message || !has_size(each, size, placeholder)) {
      arrput(sized, *each);
      continue;
    }
    is_used = true;
    if (add_sizes(&sized, each, size, placeholder, error) && arrlenu(sized) > limit)
      fail(error, "too many programs");
    study_program_free(each);
  }
  if (!is_used && is_for_workloads(size)) fail(error, "[study] names no workloads to resize");
  if (!is_used && !is_for_workloads(size)) fail(error, "no program has %s in it", placeholder);
  arrfree(*programs);
  *programs = sized;
  free(placeholder);
  return !error->message;
}

bool study_check_sizes(const StudyProgram *programs, Error *error) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  for (const StudyProgram *each = programs; each < programs + arrlen(programs); each++)
    for (size_t i = 0; i < arrlenu(each->command); i++)
      for (const char *word = each->command[i], *at = word; (at = strchr(at, '{')); at++) {
        int length = (int)strspn(at + 1, letters);
        if (length && at[1 + length] == '}' && (at == word || at[-1] != '$'))
          return fail(error, "%s has %.*s, which [sizes] does not give", each->label, length + 2,
                      at);
      }
  return true;
}
