#include "csim/sched/warp_block_order.h"

enum { MOST_WAITERS = 15 };

void block_order_reset(BlockOrder *order, RankRule rule) {
  *order = (BlockOrder){.rule = rule};
  for (unsigned block = 0; block < WARP_MAX_BLOCKS; block++)
    order->ranking[block] = order->by_age[block] = (uint8_t)block;
}

/* Blocks with more of this come first. */
static uint64_t urgency(const BlockOrder *order, unsigned block) {
  if (order->rule == RANK_BY_AGE || order->waiters[block] == 0) return 0;
  return order->rule == RANK_BY_WAITERS ? order->waiters[block] : UINT64_MAX - order->ticket[block];
}

/* An insertion sort, which keeps equally urgent blocks in order of age. */
static void rank_blocks(BlockOrder *order, unsigned blocks) {
  for (unsigned count = 0; count < blocks; count++) {
    uint8_t block = order->by_age[count];
    unsigned place = count;
    for (; place && urgency(order, order->ranking[place - 1]) < urgency(order, block); place--)
      order->ranking[place] = order->ranking[place - 1];
    order->ranking[place] = block;
  }
}

static void move_to_back(uint8_t *list, uint8_t block, unsigned blocks) {
  unsigned kept = 0;
  for (unsigned place = 0; place < blocks; place++)
    if (list[place] != block) list[kept++] = list[place];
  list[kept] = block;
}

void block_order_clock(BlockOrder *order, const WarpCore *core, const WarpIn *in) {
  if (order->changed) rank_blocks(order, core->params.blocks);
  order->changed = core->completes || in->arrive || in->launch;

  if (in->arrive && in->arrive_waits && order->waiters[in->event_block] < MOST_WAITERS) {
    if (order->waiters[in->event_block]++ == 0) order->ticket[in->event_block] = ++order->tickets;
  }
  if (core->completes) order->waiters[core->table.check.block] = 0;
  if (!in->launch) return;
  order->waiters[in->launch_block] = 0;
  move_to_back(order->by_age, in->launch_block, core->params.blocks);
  move_to_back(order->ranking, in->launch_block, core->params.blocks);
}

unsigned block_order_pick(const BlockOrder *order, const WarpCore *core, WarpMask warps) {
  const uint8_t *block = order->ranking;
  while (!(warps & core->table.block_warps[*block])) block++;
  warps &= core->table.block_warps[*block];
  return bits_first(warps & core->last ? warps & core->last : warps);
}
