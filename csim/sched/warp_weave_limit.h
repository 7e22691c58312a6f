/* How many warps of each slot weave lets load: "Samples" and "The limit" in docs/warp-policies.md.
 * The limit falls while wide loads miss into crowded MSHRs, and rises while the L1 has slack. */
#pragma once

#include "csim/sched/warp_port.h"

#define LOAD_LIMIT_READS                                                                         \
  (WARP_READS(kernel_start) | WARP_READS(mshr_free) | WARP_READS(miss) | WARP_READS(load_warp) | \
   WARP_READS(load_lines) | WARP_READS(load_hits))

/* The L1 as it was in the cycle before. */
typedef struct {
  unsigned capacity; /* the most free MSHRs ever seen */
  bool crowded, slack, starved;
  bool allowed; /* a load was reported, of a warp that is not denied */
  unsigned lines, misses;
  int vote;
} L1Sample;

typedef struct {
  const WarpParams *params;
  L1Sample sample;
  unsigned most; /* the warps in a slot; a limit of that many denies none */
  unsigned limit;
  unsigned pressure, credit;
  int locality;
  bool divergent; /* the kernel has had a wide load */
} LoadLimit;

/* `params` must outlive it. */
void load_limit_reset(LoadLimit *self, const WarpParams *params);

/* Whether the limit shrinks or grows at the end of this cycle. */
static inline bool load_limit_moves(const LoadLimit *self) {
  return self->pressure >= self->params->weave_pressure ||
         self->credit >= self->params->weave_credit;
}

/* The clock edge. Clears out->quiet while there is more to do. Narrow loads count only while
 * `over_half` of the SM's warps are live. */
void load_limit_clock(LoadLimit *self, WarpMask denied, bool over_half, const WarpIn *in,
                      WarpOut *out);
