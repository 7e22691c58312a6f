/* The hardware cost of a scheduler, from Yosys, OpenSTA and nextpnr. docs/cost.md has the method
 * and the keys of a result; the scripts that the tools run are in constraints/. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/error.h"
#include "csim/config/config.h"
#include "sw/synth/target.h"
#include "tb/cosim/port/port.h"

enum { SYNTH_FORMAT_VERSION = 1 };

typedef struct {
  const GpuConfig *config; /* the sizes, the policies and their constants */
  PortKind port;           /* which of its two built-in schedulers */
  const char *rtl_file;    /* or a user's file, whose top module picks the port; may be NULL */
  SynthTarget target;
  const char *liberty; /* the cells of SYNTH_ASIC; NULL for the OSU 0.18 um library */
} SynthRequest;

/* A heddle-synth object, for the caller to json_decref, or NULL. It comes from the cache if it can,
 * and otherwise says on stderr that this will take a while. A design too large for the iCE40 is a
 * result too, with "fits" false and no "fmax_mhz". */
json_t *synth_run(const SynthRequest *request, Error *error);

/* A result, for people. */
void synth_print(const json_t *result, FILE *stream);
