/* A study: programs, each run under every combination of some options. docs/sweeps.md describes
 * its file. Fields marked "array" are stb_ds arrays. */
#pragma once

#include "base/words.h"
#include "sw/run/options.h"
#include "sw/sweep/keys.h"
#include "sw/sweep/space.h"
#include "sw/synth/synth.h"

enum { STUDY_VERSION = 1, STUDY_MAX_RUNS = 100000, USUAL_REPEATS = 5 };
enum { BOUND_KINDS = 4, ALL_BOUNDS = (1 << BOUND_KINDS) - 1 };

/* The candidate of a search that changes no parameter. */
#define UNTUNED "defaults"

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
} StudyChoice;

/* Where an axis comes from. Each overrides those before it. */
typedef enum { FROM_OPTIONS, FROM_COMMAND, FROM_VARIANTS, FROM_SWEEP } Origin;

/* An option or a GPU key with its values; or the [variants], under the name "variant". The sweep
 * adds "tuned" for a search's candidates, and "bound" for ideal hardware. */
typedef struct {
  char *name;
  Origin origin;
  StudyChoice *choices; /* array; the first is the baseline */
  bool is_setting;      /* its values are not rivals: each has a baseline of its own */
} Axis;

/* What the command line and a search add to the file. Nothing in it is owned. */
typedef struct {
  char *const *rtl_files; /* array: for every run */
  unsigned repeats;       /* 0 to leave it to the file */
  bool wants_bounds;
  /* An array of a search's candidates, each as KEY=VALUE...; or NULL. While tuning, only they are
   * run, on the programs to tune on. Afterwards they join the variants, on the other programs. */
  char *const *candidates;
  bool is_tuning;
} StudyRequest;

typedef struct {
  char *path, *folder; /* absolute */
  StudyRequest request;
  StudyProgram *programs; /* array */
  StudySize *sizes;       /* array */
  Axis *axes;             /* array */
  size_t combinations;    /* of choices; number 0 is a baseline */
  size_t *places;         /* array: each one's number among all, the last axis moving fastest */
  unsigned repeats;       /* how often each run is made, the unperturbed time included */
  bool are_repeats_asked; /* rather than the default, which spares programs with side effects */
  unsigned bounds;        /* a bit for each */
  SearchSpace search;
  bool has_costs; /* and so a target for synthesis */
  SynthTarget synth;
  char **activity; /* array that ends with NULL: the command that gives the power; or NULL */
  char **notes;    /* array: for the user, on what was left out */
} Study;

/* Free the study even after an error. */
bool study_read(Study *study, const char *path, const StudyRequest *request, Error *error);
bool study_set_synth(Study *study, const char *target, Error *error);
void study_free(Study *study);

const StudyChoice *study_choice(const Study *study, size_t combination, size_t axis);

/* What results.csv shows for an axis: the value that the runs really have. If that overrides one of
 * several, it names this too, to keep the rows apart. The caller frees it. */
char *study_cell(const Study *study, size_t combination, size_t axis);

/* Its values on the axes that are settings, such as "l1.mshrs=8"; or "". The caller frees it. */
char *study_setting(const Study *study, size_t combination);

/* Adds a combination's settings to `options`, and resolves them. */
bool study_options(const Study *study, size_t combination, RunOptions *options, Error *error);

/* Two steps of study_read. One lists the combinations; the other refuses, by file, line and key,
 * any that heddle run would. */
bool study_plan(Study *study, Error *error);
bool study_check(const Study *study, const char *path, Error *error);

/* Adds `name = value` to a choice. A relative path starts at the study's folder. */
bool choice_add(StudyChoice *choice, const Study *study, const char *name, const char *value,
                Error *error);

/* The same for each NAME=VALUE of a text. */
bool choice_add_all(StudyChoice *choice, const Study *study, const char *text, Error *error);

/* Adds a bound's bit to a set, by its key's name after "ideal."; or all of them. */
bool bounds_add(unsigned *set, const char *name, Error *error);

/* Those names, of the ideal hardware that a GPU has; or "". The caller frees them. */
char *bounds_in_force(const GpuConfig *config);
