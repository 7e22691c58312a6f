/* One run of the synthesis tools, in a folder of its own. */
#pragma once

#include "base/cache.h"
#include "sw/synth/target.h"
#include "tb/cosim/verilator/design.h"

typedef struct {
  const Design *design;
  SynthTarget target;
  const char *liberty;    /* an absolute path; only SYNTH_ASIC reads it */
  char *rtlil;            /* the elaborated design, once it has been needed; the caller frees it */
  char yosys_version[32]; /* set by flow_digest */
} Flow;

/* Hashes all that decides the outcome: the design, the scripts, the cells, the tools' versions. */
bool flow_digest(Flow *flow, Digest *digest, Error *error);

/* Runs the tools. They leave their reports and products in `folder`. */
bool flow_run(Flow *flow, const char *folder, Error *error);
