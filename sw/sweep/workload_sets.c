/* The sets of shipped workloads, from their manifest. */
#include <string.h>

#include "base/alloc.h"
#include "base/ini.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "sw/sweep/programs.h"
#include "sw/sweep/words.h"

typedef struct {
  char *name;
  char **sets, **arguments, **large_arguments;
  unsigned step;
} Workload;

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
  Workload **workloads = context;
  if (!*workloads || strcmp(arrlast(*workloads).name, entry->section) != 0)
    arrput(*workloads, ((Workload){.name = xstrdup(entry->section), .step = 1}));
  Workload *workload = &arrlast(*workloads);
  if (!strcmp(entry->key, "step")) workload->step = (unsigned)strtoul(entry->value, NULL, 10);
  char ***words = !strcmp(entry->key, "set")     ? &workload->sets
                  : !strcmp(entry->key, "study") ? &workload->arguments
                  : !strcmp(entry->key, "large") ? &workload->large_arguments
                                                 : NULL;
  return !words || words_split(entry->value, WORDS_PLAIN, words, error);
}

static bool has_word(char **words, const char *word) {
  for (size_t i = 0; i < arrlenu(words); i++)
    if (names_match(words[i], word)) return true;
  return false;
}

static char **command_of(const char *name, char **arguments) {
  char **command = NULL;
  arrput(command, xstrdup(name));
  for (size_t i = 0; i < arrlenu(arguments); i++) arrput(command, xstrdup(arguments[i]));
  return command;
}

static void add_once(StudyProgram **programs, const Workload *workload) {
  for (size_t i = 0; i < arrlenu(*programs); i++)
    if (!strcmp((*programs)[i].label, workload->name)) return;
  StudyProgram program = {.label = xstrdup(workload->name),
                          .stem_length = strlen(workload->name),
                          .command = command_of(workload->name, workload->arguments),
                          .step = workload->step};
  if (workload->large_arguments)
    program.large_command = command_of(workload->name, workload->large_arguments);
  arrput(*programs, program);
}

bool study_add_workloads(StudyProgram **programs, const char *name, Error *error) {
  char *path = install_path("share/heddle/workloads/workloads.ini"), **known = NULL;
  Workload *workloads = NULL;
  bool ok = ini_read_file(path, read_entry, &workloads, error);
  arrput(known, xstrdup("all"));
  for (Workload *each = workloads; each < workloads + arrlen(workloads); each++) {
    bool is_named = names_match(name, each->name) || has_word(each->sets, name);
    if (each->sets && (is_named || names_match(name, "all"))) add_once(programs, each);
    if (each->sets) arrput(known, xstrdup(each->name));
    for (size_t i = 0; i < arrlenu(each->sets); i++)
      if (!has_word(known, each->sets[i])) arrput(known, xstrdup(each->sets[i]));
    free(each->name);
    strings_free(each->sets);
    strings_free(each->arguments);
    strings_free(each->large_arguments);
  }
  ok = ok &&
       find_name("workload or set", name, (const char *const *)known, arrlenu(known), error) >= 0;
  strings_free(known);
  arrfree(workloads);
  free(path);
  return ok;
}

void study_size_workloads(StudyProgram *programs, const GpuConfig *gpu) {
  enum { SMALL_GPU_SMS = 30 };
  for (StudyProgram *each = programs; each < programs + arrlen(programs); each++) {
    if (!each->large_command || gpu->gpu_sms <= SMALL_GPU_SMS) continue;
    strings_free(each->command);
    each->command = each->large_command;
    each->large_command = NULL;
  }
}

void study_program_free(StudyProgram *program) {
  free(program->label);
  strings_free(program->command);
  strings_free(program->large_command);
}

void study_programs_free(StudyProgram *programs) {
  for (size_t i = 0; i < arrlenu(programs); i++) study_program_free(&programs[i]);
  arrfree(programs);
}
