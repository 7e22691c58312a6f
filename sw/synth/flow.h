/* One run of the synthesis tools, in a folder of its own. */
#pragma once

#include "base/cache.h"
#include "sw/synth/cells/library.h"
#include "sw/synth/target.h"
#include "tb/cosim/verilator/design.h"

typedef struct {
  const Design *design;
  SynthTarget target;
  const char *liberty;        /* for SYNTH_ASIC: the merged file, */
  const CellLibrary *library; /* and what it holds */
  bool is_layout;             /* it leaves gated.blif and parts.blif, for a Layout each */
  bool has_no_gates, has_no_rams;
  char *rtlil;            /* the elaborated design, once it has been needed; the caller frees it */
  char yosys_version[32]; /* set by flow_digest */
} Flow;

/* Hashes all that decides the outcome: the design, the scripts, the cells, the tools' versions. */
bool flow_digest(Flow *flow, Digest *digest, Error *error);

/* Runs the tools. They leave their reports and products in `folder`. */
bool flow_run(Flow *flow, const char *folder, Error *error);
