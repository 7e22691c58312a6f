/* A study's programs: the shipped workloads, and the sizes at which a program runs. Fields marked
 * "array" are stb_ds arrays. */
#pragma once

#include "base/error.h"
#include "csim/config/config.h"

/* Between a program's label and each of its sizes, as in heat/128. */
#define SIZE_SEPARATOR "/"

typedef struct {
  char *label;
  size_t stem_length;    /* of the label without its sizes */
  char **command;        /* array: the program and its arguments */
  char **large_command;  /* array: a shipped workload's for a large GPU, or NULL */
  unsigned step;         /* a shipped workload's first argument is a multiple of this; else 0 */
  unsigned architecture; /* the least that it needs, if it came only with a set; else 0 */
  bool is_shipped;       /* by [study], so that no file of the same name stands in for it */
  int line;              /* of the study, that names it */
} StudyProgram;

/* A line of [sizes]. Its values stand for {name} in a command. Those of the name "workloads" are
 * percentages of each shipped workload's first argument. */
typedef struct {
  char *name;
  char **values; /* array */
  int line;
} StudySize;

/* Adds a shipped workload or those of a set, with their arguments for studies. "all" is every one
 * that has such arguments. */
bool study_add_workloads(StudyProgram **programs, const char *name, int line, Error *error);

/* Removes those that came with a set and that this GPU cannot run, each with a note in an array. */
void study_drop_workloads(StudyProgram **programs, const GpuConfig *gpu, char ***notes);

/* Gives them the sizes that fill this GPU. */
void study_size_workloads(StudyProgram *programs, const GpuConfig *gpu);

/* Replaces each program that has this size by one for each of its values, up to `limit` in all. */
bool study_apply_size(StudyProgram **programs, const StudySize *size, size_t limit, Error *error);

/* Refuses a {name} that is left after them all. */
bool study_check_sizes(const StudyProgram *programs, Error *error);

void study_program_free(StudyProgram *program);
void study_programs_free(StudyProgram *programs);
