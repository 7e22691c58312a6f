/* The steps of lower_select, in their order. Private to csim/lower. */
#pragma once

#include "csim/lower/lower.h"

/* Propagates copies and constants, merges offsets, and removes common subexpressions and dead code.
 * Within a block, it first gives each value that is overwritten there a register of its own. */
void simplify(const Lowering *lowering);
