/* A coherence protocol: what an L1 does with each kind of request, and with the words that it has
 * written. Lines, MSHRs, the store buffer and fences are common to all. */
#pragma once

#include "csim/mem/state.h"

extern const Protocol gpu_protocol, denovo_protocol;

/* For lines from MEM_UNBACKED up, which no other SM writes. It has no atomics or store buffer. */
extern const Protocol private_protocol;
