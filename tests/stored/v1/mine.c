/* The reference for mine.v: what its policy means, in the plainest way.
 * warp_core.h lists the other parts of a policy: state, held warps and the fetch pick. */
#include "csim/sched/warp_core.h"

/* Those of `pool` that are `wanted`, or all of them if none is. */
static WarpMask prefer(WarpMask pool, WarpMask wanted) {
  return pool & wanted ? pool & wanted : pool;
}

/* The warp that a slot issues. `eligible` holds warps of that slot only, and at least one. */
static unsigned choose(const WarpCore *core, unsigned slot, WarpMask eligible) {
  (void)slot;
  WarpMask candidates = prefer(eligible, core->last);
  return warp_table_oldest(&core->table, candidates);
}

WarpPort *warp_scheduler_create(const WarpParams *params) {
  return warp_core_create(params, &(WarpRules){.choose = choose});
}
