/* A study: programs, each run under every combination of some options. docs/sweeps.md describes
 * its file. Fields marked "array" are stb_ds arrays. */
#pragma once

#include "sw/run/options.h"
#include "sw/sweep/words.h"
#include "sw/synth/synth.h"

enum { STUDY_VERSION = 1, STUDY_MAX_RUNS = 100000 };

typedef struct {
  char *label;
  char **command;       /* array: the program and its arguments */
  char **large_command; /* array: a shipped workload's for a large GPU, or NULL */
} StudyProgram;

enum { NO_PORT = -1 };

typedef struct {
  const char *option; /* as the study names it: one of heddle run, or a GPU key */
  const char *key;    /* the GPU key that it sets, or NULL */
  char *value;        /* for the key, else the option; NULL to leave it out */
  bool is_verilog;    /* the value is a file for --rtl */
  int port;           /* the one whose scheduler it picks, or NO_PORT */
} StudySetting;

typedef struct {
  char *name;
  StudySetting *settings; /* array */
  int line;
} Choice;

/* Where an axis comes from. Each overrides those before it. */
typedef enum { FROM_OPTIONS, FROM_COMMAND, FROM_VARIANTS } Origin;

/* An option or a GPU key with its values; or the [variants], under the name "variant". */
typedef struct {
  char *name;
  Origin origin;
  Choice *choices; /* array; the first is the baseline */
} Axis;

typedef struct {
  char *path, *folder;    /* absolute */
  StudyProgram *programs; /* array */
  Axis *axes;             /* array */
  size_t combinations; /* of choices; number 0 is the baseline, and the last axis moves fastest */
  char *const *rtl_files; /* array, not owned: those given on the command line */
  bool has_costs;         /* and so a target for synthesis */
  SynthTarget synth;
  char **activity; /* array that ends with NULL: the command that gives the power; or NULL */
} Study;

/* `rtl_files` is an stb_ds array of files for every run. Free the study even after an error. */
bool study_read(Study *study, const char *path, char *const *rtl_files, Error *error);
bool study_set_synth(Study *study, const char *target, Error *error);
void study_free(Study *study);

const Choice *study_choice(const Study *study, size_t combination, size_t axis);

/* What results.csv shows for an axis: the value that the runs really have. If that overrides one of
 * several, it names this too, to keep the rows apart. The caller frees it. */
char *study_cell(const Study *study, size_t combination, size_t axis);

/* Adds a combination's settings to `options`, and resolves them. */
bool study_options(const Study *study, size_t combination, RunOptions *options, Error *error);

/* Refuses, by file, line and key, any combination that heddle run would. study_read calls it. */
bool study_check(const Study *study, const char *path, Error *error);

/* Adds `name = value` to a choice. A relative path starts at the study's folder. */
bool choice_add(Choice *choice, const Study *study, const char *name, const char *value,
                Error *error);

/* The usual spelling of an option of heddle run or of a GPU key, if a study may set it. */
const char *study_find_option(const char *name, Error *error);

/* The shipped workloads of a set, or of "all", with their arguments for studies. */
bool study_add_workloads(StudyProgram **programs, const char *set, Error *error);

/* Gives them the sizes that fill this GPU. */
void study_size_workloads(StudyProgram *programs, const GpuConfig *gpu);
void study_programs_free(StudyProgram *programs);
