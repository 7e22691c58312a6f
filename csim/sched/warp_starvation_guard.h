/* The starvation guard: a policy that holds warps lets them all go for a while if no warp has
 * exited for long, since the others may be spinning on a held one. */
#pragma once

#include "csim/sched/warp_port.h"

enum { GUARD_CYCLES = 256 };

typedef struct {
  uint32_t patience, count; /* in issuing cycles */
} StarvationGuard;

static inline WarpMask guard_apply(const StarvationGuard *guard, WarpMask held) {
  return guard->count >= guard->patience ? 0 : held;
}

static inline void guard_count(StarvationGuard *guard, const WarpIn *in, bool counts) {
  if (counts) guard->count++;
  if (in->exit || guard->count == guard->patience + GUARD_CYCLES) guard->count = 0;
}

static inline void guard_clock(StarvationGuard *guard, const WarpIn *in, const WarpOut *out) {
  guard_count(guard, in, out->issue);
}
