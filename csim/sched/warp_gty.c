/* Greedy, then youngest, for issue and for fetch. */
#include "csim/sched/warp_core.h"

typedef struct {
  WarpCore core;
  unsigned fetch_turn;
} Gty;

static unsigned choose(const WarpCore *core, unsigned slot, WarpMask warps) {
  (void)slot;
  if (warps & core->last) return bits_first(warps & core->last);
  unsigned youngest = bits_first(warps);
  FOR_EACH_BIT(warp, warps)
    if (core->table.rank[warp] > core->table.rank[youngest]) youngest = warp;
  return youngest;
}

static unsigned fetch(const WarpCore *core, WarpMask fetchable) {
  unsigned slot = warp_slot_in_turn(core, ((const Gty *)core)->fetch_turn, fetchable);
  return choose(core, slot, fetchable & core->slot_warps[slot]);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  (void)in;
  Gty *self = (Gty *)core;
  if (out->fetch) self->fetch_turn = warp_next_slot(core, self->fetch_turn);
}

const WarpRules warp_gty_rules = {
    .size = sizeof(Gty),
    .choose = choose,
    .fetch = fetch,
    .clock = clock_edge,
    .reads = WARP_READS(slot_fetch),
};
