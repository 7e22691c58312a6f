/* Two-level: round robin in a small active set. A warp leaves it on a long wait or a barrier, and
 * the one that has queued longest takes its place. */
#include "csim/sched/warp_active_set.h"
#include "csim/sched/warp_starvation_guard.h"

typedef struct {
  WarpCore core;
  StarvationGuard guard;
  WarpMask active;
  uint64_t tickets; /* given out so far */
  uint64_t ticket[WARP_MAX_WARPS];
} TwoLevel;

static void reset(WarpCore *core) {
  ((TwoLevel *)core)->guard.patience = core->params.two_level_patience;
}

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  (void)in;
  const TwoLevel *self = (const TwoLevel *)core;
  return guard_apply(&self->guard, core->table.live & ~self->active);
}

static unsigned front_of_queue(const WarpCore *core, WarpMask warps) {
  const TwoLevel *self = (const TwoLevel *)core;
  unsigned front = bits_first(warps);
  FOR_EACH_BIT(warp, warps) {
    if (self->ticket[warp] < self->ticket[front]) front = warp;
  }
  return front;
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  TwoLevel *self = (TwoLevel *)core;
  WarpMask stuck = ~warp_table_runnable(&core->table) | in->long_wait;
  ActiveChange change =
      active_set_change(core, self->active, stuck, core->params.two_level_active, front_of_queue);
  self->active = (self->active & ~change.leavers) | change.entrants;
  if (change.leavers || change.entrants) out->quiet = false;

  WarpMask launched = in->launch ? warp_bit(in->launch_warp) : 0;
  FOR_EACH_BIT(warp, change.leavers | launched) self->ticket[warp] = ++self->tickets;
  guard_clock(&self->guard, in, out);
}

const WarpRules warp_two_level_rules = {
    .size = sizeof(TwoLevel),
    .reset = reset,
    .hold = hold,
    .choose = warp_choose_in_turn,
    .clock = clock_edge,
    .reads = WARP_READS(long_wait),
};
