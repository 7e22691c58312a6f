/* A study's [search]: the values that a policy's parameters may take, and the programs on which
 * they are tried. Fields marked "array" are stb_ds arrays. */
#pragma once

#include "base/ini.h"
#include "sw/sweep/programs.h"

typedef struct {
  const char *key; /* a policy's constant, or rtl.NAME */
  char **values;   /* array; neighbours in it are taken to be alike */
  int line;
} SearchParameter;

/* Start from {0}. */
typedef struct {
  SearchParameter *parameters; /* array; NULL if the study has no search */
  char **tune;     /* array: patterns of labels, or sets of workloads; NULL for every other */
  uint64_t budget; /* runs; 0 if it is not given */
} SearchSpace;

bool space_read_entry(SearchSpace *space, const IniEntry *entry, Error *error);
void space_free(SearchSpace *space);

/* Keeps either the programs to tune on, or those to report on. All sizes of one go together. Fails
 * if a side would be empty, or the same command would be on both. */
bool space_split(const SearchSpace *space, StudyProgram **programs, bool is_tuning, Error *error);
