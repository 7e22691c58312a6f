/* The sets of shipped workloads, from their manifest. */
#include <string.h>

#include "base/alloc.h"
#include "base/ini.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "sw/sweep/study.h"

typedef struct {
  char *name;
  char **sets, **arguments;
} Workload;

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
  Workload **workloads = context;
  bool is_set = !strcmp(entry->key, "set");
  if (!is_set && strcmp(entry->key, "study") != 0) return true;
  if (!*workloads || strcmp(arrlast(*workloads).name, entry->section) != 0)
    arrput(*workloads, ((Workload){.name = xstrdup(entry->section)}));
  Workload *workload = &arrlast(*workloads);
  return words_split(entry->value, WORDS_PLAIN, is_set ? &workload->sets : &workload->arguments,
                     error);
}

static bool has_word(char **words, const char *word) {
  for (size_t i = 0; i < arrlenu(words); i++)
    if (names_match(words[i], word)) return true;
  return false;
}

static void add_once(StudyProgram **programs, const Workload *workload) {
  for (size_t i = 0; i < arrlenu(*programs); i++)
    if (!strcmp((*programs)[i].label, workload->name)) return;
  StudyProgram program = {.label = xstrdup(workload->name)};
  arrput(program.command, xstrdup(workload->name));
  for (size_t i = 0; i < arrlenu(workload->arguments); i++)
    arrput(program.command, xstrdup(workload->arguments[i]));
  arrput(*programs, program);
}

bool study_add_workloads(StudyProgram **programs, const char *set, Error *error) {
  char *path = install_path("share/heddle/workloads/workloads.ini"), **known = NULL;
  Workload *workloads = NULL;
  bool ok = ini_read_file(path, read_entry, &workloads, error);
  arrput(known, xstrdup("all"));
  for (Workload *each = workloads; each < workloads + arrlen(workloads); each++) {
    if (each->sets && (names_match(set, "all") || has_word(each->sets, set)))
      add_once(programs, each);
    for (size_t i = 0; i < arrlenu(each->sets); i++)
      if (!has_word(known, each->sets[i])) arrput(known, xstrdup(each->sets[i]));
    free(each->name);
    strings_free(each->sets);
    strings_free(each->arguments);
  }
  ok = ok &&
       find_name("set of workloads", set, (const char *const *)known, arrlenu(known), error) >= 0;
  strings_free(known);
  arrfree(workloads);
  free(path);
  return ok;
}

void study_programs_free(StudyProgram *programs) {
  for (size_t i = 0; i < arrlenu(programs); i++) {
    free(programs[i].label);
    strings_free(programs[i].command);
  }
  arrfree(programs);
}
