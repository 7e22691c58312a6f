/* Barrier-aware scheduling: the block with the most warps waiting issues first, and the fetch goes
 * to the warp that would issue next. */
#include "csim/sched/warp_block_order.h"

typedef struct {
  WarpCore core;
  BlockOrder order;
  unsigned fetch_turn;
} Baws;

static void reset(WarpCore *core) {
  block_order_reset(&((Baws *)core)->order,
                    core->params.baws_issue ? RANK_BY_WAITERS : RANK_BY_AGE);
}

static unsigned choose(const WarpCore *core, unsigned slot, WarpMask warps) {
  (void)slot;
  if (!core->params.baws_issue && warps & core->last) return bits_first(warps & core->last);
  return block_order_pick(&((const Baws *)core)->order, core, warps);
}

static unsigned fetch(const WarpCore *core, WarpMask fetchable) {
  if (!core->params.baws_fetch) return warp_fetch_in_turn(core, fetchable);
  unsigned slot = warp_slot_in_turn(core, ((const Baws *)core)->fetch_turn, fetchable);
  return choose(core, slot, fetchable & core->slot_warps[slot]);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Baws *self = (Baws *)core;
  block_order_clock(&self->order, core, in);
  if (out->fetch) self->fetch_turn = warp_next_slot(core, self->fetch_turn);
}

const WarpRules warp_baws_rules = {
    .size = sizeof(Baws),
    .reset = reset,
    .choose = choose,
    .fetch = fetch,
    .clock = clock_edge,
    .reads = WARP_READS(slot_fetch),
};
