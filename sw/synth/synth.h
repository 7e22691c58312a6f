/* The hardware cost of a scheduler, from Yosys and nextpnr. docs/cost.md has the method and the
 * keys of a result; the scripts that the tools run are in constraints/. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/error.h"
#include "csim/config/config.h"
#include "sw/synth/cells/merge.h"
#include "sw/synth/power/activity_run.h"
#include "sw/synth/target.h"
#include "tb/cosim/port/port.h"

enum { SYNTH_FORMAT_VERSION = 1 };

/* Standard cells are mapped twice: as cells alone, and as a layout. */
typedef enum { SYNTH_BOTH, SYNTH_CELLS_ONLY, SYNTH_LAYOUT_ONLY } SynthScope;

typedef struct {
  const GpuConfig *config; /* the sizes, the policies and their constants */
  PortKind port;           /* which of its two built-in schedulers */
  const char *rtl_file;    /* or a user's file, whose top module picks the port; may be NULL */
  SynthTarget target;

  /* For SYNTH_ASIC. */
  CellFiles cells;
  SynthScope scope;
  bool has_no_gates, has_no_rams; /* in the layout */
  ActivityRun activity;
} SynthRequest;

/* A heddle-synth object, for the caller to json_decref, or NULL. It comes from the cache if it can,
 * and otherwise says on stderr that this will take a while. A design too large for the iCE40 is a
 * result too, with "fits" false and no "fmax_mhz". */
json_t *synth_run(const SynthRequest *request, Error *error);

/* A result, for people. */
void synth_print(const json_t *result, FILE *stream);
