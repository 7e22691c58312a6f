/* What a sign-off is asked to do. */
#pragma once

#include "sw/signoff/items.h"
#include "tb/cosim/port/port.h"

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
