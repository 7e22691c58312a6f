#include "csim/exec/check/order.h"

#include <string.h>

#include "base/alloc.h"

BlockOrder *order_of(Block *block) {
  LaunchOrder *launch = block->launch->order;
  uint64_t first_thread = launch->first_thread + block->number * LAUNCH_MAX_THREADS;
  BlockOrder *order = block->order;
  if (!order) order = block->order = xcalloc(1, sizeof *order);
  if (order->first_thread == first_thread) return order;

  /* The last block's stamps are all in the past, and so vouch for nothing in this one. */
  order->launch = launch;
  order->first_thread = first_thread;
  order->all_passed = 0;
  for (unsigned w = 0; w < block->warp_count; w++) order->warps[w].knows.of_flags = 0;
  for (unsigned b = 0; b < BLOCK_BARRIERS; b++) order->barriers[b].of_flags = 0;
  return order;
}

void order_free_block(BlockOrder *order) {
  for (unsigned w = 0; w < ORDER_WARPS; w++) free(order->warps[w].of_lanes);
  free(order);
}

void order_free_launch(LaunchOrder *order) {
  for (size_t i = 0; i < hmlenu(order->handovers); i++) arrfree(order->handovers[i].value);
  hmfree(order->handovers);
  free(order);
}

/* Returns the last stamp before the tick. A clock that has run out finds no more races. */
static uint32_t tick(LaunchOrder *launch) {
  uint32_t before = launch->now;
  launch->now += before != UINT32_MAX;
  return before;
}

void order_meet(Warp *warp, LaneMask lanes) {
  BlockOrder *block = order_of(warp->block);
  WarpOrder *own = &block->warps[warp->index];
  uint32_t time = tick(block->launch);
  if (!(warp->live & ~lanes)) {
    own->knows.of_warps[warp->index] = time;
    return;
  }
  if (!own->of_lanes) own->of_lanes = xcalloc(WARP_LANES, sizeof *own->of_lanes);
  uint32_t pooled[WARP_LANES] = {0};
  FOR_LANES(l, lanes)
    for (unsigned other = 0; other < WARP_LANES; other++)
      pooled[other] = MAX(pooled[other], own->of_lanes[l][other]);
  FOR_LANES(l, lanes) pooled[l] = time;
  FOR_LANES(l, lanes) memcpy(own->of_lanes[l], pooled, sizeof pooled);
}

static void learn(Knowledge *into, const Knowledge *from) {
  for (unsigned w = 0; w < ORDER_WARPS; w++)
    into->of_warps[w] = MAX(into->of_warps[w], from->of_warps[w]);
  into->of_flags = MAX(into->of_flags, from->of_flags);
  for (Scope scope = 0; scope < SCOPES; scope++)
    into->fences[scope] = MAX(into->fences[scope], from->fences[scope]);
}

void order_arrive(Warp *warp, unsigned barrier) {
  order_meet(warp, ALL_LANES);
  BlockOrder *block = warp->block->order;
  learn(&block->barriers[barrier], &block->warps[warp->index].knows);
}

void order_release(Block *block, unsigned barrier, bool awaited_all) {
  BlockOrder *order = order_of(block);
  Knowledge *pooled = &order->barriers[barrier];
  uint32_t time = tick(order->launch);
  if (awaited_all) order->all_passed = time;
  for (unsigned w = 0; awaited_all && w < block->warp_count; w++)
    if (!block->warps[w].live) pooled->of_warps[w] = time;
  for (unsigned w = 0; w < block->warp_count; w++) {
    if (!block->warps[w].is_waiting || block->warps[w].arrival.barrier != barrier) continue;
    learn(&order->warps[w].knows, pooled);
    order->warps[w].passed = time;
  }
}

void order_fence(Warp *warp, Scope scope) {
  BlockOrder *block = order_of(warp->block);
  WarpOrder *own = &block->warps[warp->index];
  uint32_t time = tick(block->launch);
  for (Scope within = 0; within <= scope; within++)
    own->fenced[within] = own->knows.fences[within] = time;
}

void order_write_flag(Warp *warp) {
  BlockOrder *block = order_of(warp->block);
  WarpOrder *own = &block->warps[warp->index];
  uint32_t news = MAX(own->passed, own->fenced[SCOPE_BLOCK]);
  if (!own->knows.fences[SCOPE_BLOCK] || own->published == news) return;
  own->published = news;
  Handover handover = {.time = block->launch->now, .warp = warp->index};
  for (Scope scope = 0; scope < SCOPES; scope++) {
    handover.own[scope] = own->fenced[scope];
    handover.block[scope] = MIN(own->passed, own->knows.fences[scope]);
  }
  Handover *handovers = hmget(block->launch->handovers, block->first_thread);
  arrput(handovers, handover);
  hmput(block->launch->handovers, block->first_thread, handovers);
}

bool order_is_handed_over(const BlockOrder *block, unsigned thread, Stamp access) {
  uint32_t seen = block->warps[thread / WARP_LANES].knows.of_flags;
  if (seen <= access.time) return false;
  uint64_t place = access.thread % LAUNCH_MAX_THREADS, first_thread = access.thread - place;
  Scope scope = first_thread == block->first_thread ? SCOPE_BLOCK : SCOPE_DEVICE;
  const Handover *handovers = hmget(block->launch->handovers, first_thread);
  for (size_t i = arrlenu(handovers); i > 0 && handovers[i - 1].time > access.time; i--) {
    const Handover *handover = &handovers[i - 1];
    uint32_t own = handover->warp == place / WARP_LANES ? handover->own[scope] : 0;
    if (handover->time <= seen && access.time <= MAX(own, handover->block[scope])) return true;
  }
  return false;
}
