/* What can be told about a function's loops from its code alone. */
#pragma once

#include "csim/ptx/flow.h"

/* By instruction, a guess at how often it runs for each run of the function. The caller frees it.
 */
int *guess_frequencies(const PtxFunction *function);

/* A loop of one block that goes on while `counter + offset` stands in `relation` to `bound`, where
 * the counter is taken at the end of a turn. Each turn adds `step` to it. */
typedef struct {
  int first, branch; /* the body lies between */
  int counter;       /* a register, which may be wider than `type` */
  int64_t offset, step;
  PtxOperand bound;     /* an immediate, or a register that the loop does not write */
  PtxModifier relation; /* PTX_MOD_ NE, LT, LE, GT or GE; never against the step's direction */
  PtxType type;         /* s32, u32, s64 or u64 */
  int64_t turns;        /* or 0, where that is not the same each time */
} CountedLoop;

/* Returns whether the block is such a loop. */
bool find_counted_loop(const PtxFunction *function, const PtxFlow *flow, int block,
                       CountedLoop *loop);

/* The low bits of a value, extended as `type` says. */
int64_t widened(uint64_t bits, PtxType type);
