/* Weave: gto, but only the oldest warps load while misses queue up, all take turns when a kernel
 * runs out of blocks, and a fetch that many share goes to the oldest. */
#include "base/alloc.h"
#include "csim/sched/warp_core.h"
#include "csim/sched/warp_starvation_guard.h"
#include "csim/sched/warp_weave_limit.h"

enum { EXIT_WEIGHT = 4 }; /* so that `left` runs out when a quarter of the warps have gone */

typedef struct {
  WarpMask denied, picked;
  unsigned steps;
  bool walking, stale;
} Walk;

typedef struct {
  WarpCore core;
  StarvationGuard guard;
  LoadLimit loads;
  Walk walk;
  unsigned left, lull;
  bool ending;
  bool over_third, over_half; /* of the warps were live in the cycle before */
  bool filled;                /* over a third have been, since the last launch */
  bool issued;                /* in the cycle before */
  unsigned fetch_turn;
  WarpMask after_common_fetch; /* the core's position follows the fetches that were really made */
} Weave;

static void reset(WarpCore *core) {
  Weave *self = (Weave *)core;
  self->guard.patience = core->params.weave_patience;
  load_limit_reset(&self->loads, &core->params);
}

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  const Weave *self = (const Weave *)core;
  return guard_apply(&self->guard, self->walk.denied & in->load);
}

static bool many_share_the_fetch(const Weave *self) {
  return self->over_third && !self->core.in->slot_fetch;
}

static WarpMask favoured(const WarpCore *core, unsigned slot) {
  const Weave *self = (const Weave *)core;
  WarpMask last = core->last & core->slot_warps[slot];
  if (!self->ending) return many_share_the_fetch(self) ? core->in->lsu : last;
  if (!last) return 0;
  return ~warp_table_ranked_below(&core->table, core->table.rank[bits_first(last)] + 1u);
}

static unsigned choose(const WarpCore *core, unsigned slot, WarpMask eligible) {
  WarpMask first = eligible & favoured(core, slot);
  return warp_table_oldest(&core->table, first ? first : eligible);
}

static unsigned common_fetch(const Weave *self, WarpMask fetchable) {
  WarpMask ahead = fetchable & self->after_common_fetch;
  return bits_first(ahead ? ahead : fetchable);
}

static unsigned fetch(const WarpCore *core, WarpMask fetchable) {
  const Weave *self = (const Weave *)core;
  if (core->in->slot_fetch) return warp_fetch_in_turn(core, fetchable);
  bool lifts_holds = !guard_apply(&self->guard, fetchable);
  if (self->ending || !self->over_third || lifts_holds) return common_fetch(self, fetchable);
  unsigned slot = warp_slot_in_turn(core, self->fetch_turn, fetchable);
  return warp_table_oldest(&core->table, fetchable & core->slot_warps[slot]);
}

static void clock_shared_fetch(Weave *self, const WarpIn *in) {
  if (in->slot_fetch || !in->fetchable) return;
  self->fetch_turn = warp_next_slot(&self->core, self->fetch_turn);
  self->after_common_fetch = ~bits_below(common_fetch(self, in->fetchable) + 1);
}

static WarpMask oldest_of_each_slot(const WarpCore *core, WarpMask warps) {
  WarpMask oldest = 0;
  for (unsigned slot = 0; slot < core->params.slots; slot++) {
    WarpMask own = warps & core->slot_warps[slot];
    if (own) oldest |= warp_bit(warp_table_oldest(&core->table, own));
  }
  return oldest;
}

static void clock_walk(Weave *self, const WarpIn *in, WarpOut *out) {
  const WarpCore *core = &self->core;
  Walk *walk = &self->walk;
  bool is_limited = self->loads.limit < self->loads.most;
  if (walk->walking || (is_limited ? walk->stale : walk->denied != 0)) out->quiet = false;

  if (!is_limited) {
    walk->denied = 0;
    walk->walking = false;
  } else if (walk->walking && walk->steps) {
    walk->picked |= oldest_of_each_slot(core, warp_table_runnable(&core->table) & ~walk->picked);
    walk->steps--;
  } else if (walk->walking) {
    walk->denied = ~walk->picked;
    walk->walking = false;
  } else if (walk->stale) {
    *walk = (Walk){.denied = walk->denied, .steps = self->loads.limit, .walking = true};
  }
  walk->stale |=
      in->launch || in->exit || in->arrive || core->completes || load_limit_moves(&self->loads);
}

static void clock_ending(Weave *self, const WarpIn *in, WarpOut *out) {
  bool has_lulled = self->lull > self->core.params.weave_lull;
  bool ending = self->filled && !self->left && has_lulled && !self->loads.divergent;
  if (ending != self->ending) out->quiet = false;
  self->ending = ending;

  if (in->launch) {
    self->left = self->core.table.live_count + 1u;
    self->lull = 0;
    return;
  }
  if (in->exit) self->left -= MIN(self->left, EXIT_WEIGHT);
  if (self->lull ? self->issued && !has_lulled : in->exit) self->lull++;
}

/* The limit goes last, since the walk and the ending read its old state. */
static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Weave *self = (Weave *)core;
  WarpMask denied = self->walk.denied;
  clock_shared_fetch(self, in);
  clock_walk(self, in, out);
  clock_ending(self, in, out);
  load_limit_clock(&self->loads, denied, self->over_half, in, out);
  self->filled = self->over_third || (self->filled && !in->launch);
  self->over_third = core->table.live_count > core->params.warps / 3;
  self->over_half = core->table.live_count > core->params.warps / 2;
  guard_count(&self->guard, in, self->issued);
  if (self->issued) out->quiet = false;
  self->issued = out->issue;
}

const WarpRules warp_weave_rules = {
    .size = sizeof(Weave),
    .reset = reset,
    .hold = hold,
    .choose = choose,
    .fetch = fetch,
    .clock = clock_edge,
    .reads = LOAD_LIMIT_READS | WARP_READS(load) | WARP_READS(slot_fetch),
};
