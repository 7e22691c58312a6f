/* The sets of shipped workloads, from their manifest. */
#include <string.h>

#include "base/alloc.h"
#include "base/ini.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "base/words.h"
#include "sw/sweep/programs.h"

typedef struct {
  char *name;
  char **sets, **arguments, **large_arguments;
  unsigned step, architecture;
} Workload;

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
  Workload **workloads = context;
  if (!*workloads || strcmp(arrlast(*workloads).name, entry->section) != 0)
    arrput(*workloads, ((Workload){.name = xstrdup(entry->section), .step = 1}));
  Workload *workload = &arrlast(*workloads);
  unsigned number = (unsigned)strtoul(entry->value, NULL, 10);
  if (!strcmp(entry->key, "step")) workload->step = number;
  if (!strcmp(entry->key, "architecture")) workload->architecture = number;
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

static void add_once(StudyProgram **programs, const Workload *workload, bool is_named, int line) {
  for (StudyProgram *each = *programs; each < *programs + arrlen(*programs); each++) {
    if (strcmp(each->label, workload->name) != 0) continue;
    if (is_named) each->architecture = 0;
    return;
  }
  StudyProgram program = {.label = xstrdup(workload->name),
                          .stem_length = strlen(workload->name),
                          .command = command_of(workload->name, workload->arguments),
                          .step = workload->step,
                          .architecture = is_named ? 0 : workload->architecture,
                          .is_shipped = true,
                          .line = line};
  if (workload->large_arguments)
    program.large_command = command_of(workload->name, workload->large_arguments);
  arrput(*programs, program);
}

bool study_add_workloads(StudyProgram **programs, const char *name, int line, Error *error) {
  char *path = install_path("share/heddle/workloads/workloads.ini"), **known = NULL;
  Workload *workloads = NULL;
  bool ok = ini_read_file(path, read_entry, &workloads, error);
  arrput(known, xstrdup("all"));
  for (Workload *each = workloads; each < workloads + arrlen(workloads); each++) {
    bool is_named = names_match(name, each->name);
    bool is_member = has_word(each->sets, name) || (each->arguments && names_match(name, "all"));
    if (each->sets && (is_named || is_member)) add_once(programs, each, is_named, line);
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

void study_drop_workloads(StudyProgram **programs, const GpuConfig *gpu, char ***notes) {
  for (size_t i = arrlenu(*programs); i-- > 0;) {
    StudyProgram *each = &(*programs)[i];
    if (each->architecture <= gpu->gpu_architecture) continue;
    arrput(*notes, xasprintf("%s is left out: it needs sm_%u, and %s is sm_%u", each->label,
                             each->architecture, gpu->name, gpu->gpu_architecture));
    study_program_free(each);
    arrdel(*programs, i);
  }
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
