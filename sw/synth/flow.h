/* One run of the synthesis tools, in a folder of its own. */
#pragma once

#include "base/cache.h"
#include "sw/synth/synth.h"
#include "tb/cosim/verilator/design.h"

typedef struct {
  const Design *design;
  SynthTarget target;
  const char *liberty; /* an absolute path; only SYNTH_ASIC reads it */
} Flow;

/* Hashes all that decides the outcome: the design, the scripts, the cells, the tools' versions. */
bool flow_digest(const Flow *flow, Digest *digest, Error *error);

/* Runs the tools. They leave their findings in FOLDER/facts.ini, beside their other products. */
bool flow_run(const Flow *flow, const char *folder, Error *error);
