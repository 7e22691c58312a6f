/* Static warp limiting: gto among each slot's oldest few warps that are not at a barrier. */
#include "csim/sched/warp_active_set.h"
#include "csim/sched/warp_starvation_guard.h"

typedef struct {
  WarpCore core;
  StarvationGuard guard;
  WarpMask active;
  bool restart; /* a barrier has just completed, so older warps may want their places back */
} Swl;

static void reset(WarpCore *core) { ((Swl *)core)->guard.patience = core->params.swl_patience; }

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  (void)in;
  const Swl *self = (const Swl *)core;
  return guard_apply(&self->guard, core->table.live & ~self->active);
}

static unsigned oldest(const WarpCore *core, WarpMask warps) {
  return warp_table_oldest(&core->table, warps);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Swl *self = (Swl *)core;
  WarpMask active = self->restart ? 0 : self->active;
  WarpMask stuck = ~warp_table_runnable(&core->table);
  ActiveChange change = active_set_change(core, active, stuck, core->params.swl_warps, oldest);
  self->active = (active & ~change.leavers) | change.entrants;
  if (change.leavers || change.entrants) out->quiet = false;

  self->restart = core->completes;
  guard_clock(&self->guard, in, out);
}

const WarpRules warp_swl_rules = {
    .size = sizeof(Swl),
    .reset = reset,
    .hold = hold,
    .choose = warp_choose_greedy,
    .clock = clock_edge,
};
