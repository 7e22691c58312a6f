/* For ideal.barriers: lets a warp pass a barrier at once, and still computes the right values.
 *
 * When it arrives, the rest of its block is executed up to the barrier, in no time. What they did
 * is kept, and is timed when they come to issue it. Every access takes effect as it is executed, so
 * the caches hold no values. A warp waits after all if another is so far behind that no more is
 * kept. */
#pragma once
#include "csim/sm/parts.h"

/* What an instruction did. */
typedef struct {
  Step step;
  uint32_t pc; /* the next */
  bool is_taken, splits;
} Executed;

/* The outcome of a branch is what it adds to its counts in the kernel's branch profile. */
static inline Executed execute_and_watch(Warp *exec, Access *access) {
  const BranchCount *after = &exec->launch->branches[exec->pc], before = *after;
  Step step = exec_step(exec, access);
  bool splits = after->split != before.split;
  return (Executed){step, exec->pc, splits || after->taken != before.taken, splits};
}

/* The warp's next instruction in time. It is never STEP_BARRIER. */
Executed foresight_next(Sm *sm, unsigned warp, Access *access);
void foresight_destroy(Sm *sm);
