/* Gives each of a function's virtual registers a row or a predicate. Private to csim/exec.
 *
 * Registers share storage when their lives do not overlap, so that the warps of a whole GPU stay
 * in the host's cache. Storage is reused only by registers of the same width. */
#pragma once

#include "csim/exec/op.h"
#include "csim/ptx/flow.h"

/* Returns each register's index, in memory that the caller frees, and sets the counts in `size`.
 * Folded registers are among the first, `reserved`, which they share with no others. */
uint32_t *slots_assign(const PtxFunction *function, const PtxFlow *flow, Extent *size,
                       Extent *reserved);
