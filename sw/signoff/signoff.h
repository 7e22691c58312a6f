/* Sign-off: every kind of verification on one scheduler, within a time limit. docs/signoff.md
 * describes the steps, and the report that they fill. */
#pragma once

#include <jansson.h>

#include "base/json.h"
#include "tb/cosim/port/port.h"

#define SIGNOFF_STEPS(STEP)                    \
  STEP(LINT, lint, "Lint")                     \
  STEP(RANDOM, random, "Benches and programs") \
  STEP(COVERAGE, coverage, "Coverage")         \
  STEP(PROOFS, proofs, "Proofs")               \
  STEP(MUTANTS, mutants, "Mutants")            \
  STEP(GATES, gates, "Netlist against RTL")

#define STEP_ID(ID, key, title) STEP_##ID,
typedef enum { SIGNOFF_STEPS(STEP_ID) STEPS } StepId;
#undef STEP_ID

extern const char *const step_keys[STEPS];

typedef struct {
  GpuConfig config;
  PortKind port;          /* of a built-in policy */
  const char *rtl_file;   /* or the user's design */
  bool named[PORT_KINDS]; /* a policy was named, and is the reference of `rtl_file` */
  char **design_words;    /* the options that say all of the above, as an stb_ds array */
  char **programs;        /* the same kind of array; NULL for the usual ones */
  const char *waivers;    /* NULL for the file beside the design, if there is one */
  const char *folder;     /* for the report, and for the evidence of a fault */
  const char *command;    /* that repeats this sign-off */
  double started;         /* on wall_seconds() */
  double minutes, effort; /* the limit, and the minutes for which the work is sized */
  uint64_t seed;
  unsigned mutants, jobs;
  bool skips[STEPS];
} SignoffRequest;

/* Shows progress on stderr, and writes signoff.json and signoff.html. Returns the report, for the
 * caller to json_decref, or NULL if the sign-off could not begin. Even with a report, `error` is
 * set by a fault in the design (status 123), or by a step that could not run. */
json_t *signoff_run(const SignoffRequest *request, Error *error);

/* A line for each step, and the verdict. */
void signoff_print(const json_t *report, FILE *stream);
