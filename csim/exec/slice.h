/* A block's turn on the functional engine. Private to csim/exec. */
#pragma once

#include "csim/exec/warp.h"

/* Runs a block to its end, or for so long that it may be waiting for another. Returns false after
 * STEP_FAULT. */
bool slice_run(Block *block);

/* The same, for a block that starts in this storage. */
bool slice_start(Block *block, uint64_t number);
