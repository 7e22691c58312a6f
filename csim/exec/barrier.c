/* bar and barrier: a warp arrives once all of its live lanes have. */
#include "csim/exec/check/order.h"
#include "csim/exec/paths.h"

static bool is_reduction(const Op *op) { return op_has(op, PTX_MOD_RED); }

static Arrival arrival_of(const Warp *warp, const Op *op, unsigned l) {
  bool has_count = op->source_count > 1 + is_reduction(op);
  uint64_t threads = has_count ? lane_read(warp, op->source[1], l) : 0;
  return (Arrival){.barrier = (unsigned)lane_read(warp, op->source[0], l),
                   .warps = (unsigned)((threads + WARP_LANES - 1) / WARP_LANES),
                   .waits = !op_has(op, PTX_MOD_ARRIVE)};
}

static void deliver_reductions(Warp *warp, const Barrier *barrier) {
  Stacks *stacks = warp->stacks;
  if (arrlenu(stacks->reductions) == 0) return;
  Warp view = *warp;
  while (arrlenu(stacks->reductions)) {
    Reduction owed = arrpop(stacks->reductions);
    uint64_t value = op_has(owed.op, PTX_MOD_POPC)  ? barrier->votes
                     : op_has(owed.op, PTX_MOD_AND) ? barrier->votes == barrier->voters
                                                    : barrier->votes != 0;
    warp_use_frame(&view, &owed.frame);
    FOR_LANES(l, owed.lanes) lane_write(&view, owed.op->result[0], l, value);
  }
}

static void review(Block *block, unsigned number) {
  Barrier *barrier = &block->barriers[number];

  if (barrier->arrived < (barrier->expected ? barrier->expected : block->live_warps)) return;
  if (block->launch->checker) order_release(block, number, !barrier->expected);
  for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
    if (!warp->is_waiting || warp->arrival.barrier != number) continue;
    warp->is_waiting = false;
    deliver_reductions(warp, barrier);
  }
  *barrier = (Barrier){0};
}

void barriers_review(Block *block) {
  for (unsigned number = 0; number < BLOCK_BARRIERS; number++)
    if (block->barriers[number].arrived) review(block, number);
}

static Step arrive(Warp *warp, Arrival arrival) {
  Barrier *barrier = &warp->block->barriers[arrival.barrier];
  if (warp->launch->checker) order_arrive(warp, arrival.barrier);
  warp->arrival = arrival;
  warp->is_waiting = arrival.waits;
  barrier->arrived++;
  barrier->expected = arrival.warps;
  review(warp->block, arrival.barrier);
  return STEP_BARRIER;
}

Step run_barrier(Warp *warp, const Op *op, LaneMask lanes) {
  Arrival arrival = arrival_of(warp, op, first_lane(lanes));
  if (arrival.barrier >= BLOCK_BARRIERS || arrival.warps > LAUNCH_MAX_THREADS / WARP_LANES)
    return warp_fault(warp, op, first_lane(lanes), FAULT_ILLEGAL_INSTRUCTION,
                      "barrier %u for %u warps: there are %d barriers, for up to %d threads",
                      arrival.barrier, arrival.warps, BLOCK_BARRIERS, LAUNCH_MAX_THREADS);
  warp->stacks->barrier_pc = warp->pc - 1;
  if (is_reduction(op)) {
    Barrier *barrier = &warp->block->barriers[arrival.barrier];
    barrier->votes += lane_count(lanes & predicate_of(warp, op->source[op->source_count - 1]));
    barrier->voters += lane_count(lanes);
    arrput(warp->stacks->reductions, ((Reduction){op, lanes, top_path(warp)->frame}));
  }
  if (warp->active != warp->live && paths_missing(warp, ALL_LANES))
    return paths_wait(warp, op, ALL_LANES);
  return arrive(warp, arrival);
}

Step barrier_complete(Warp *warp) {
  Arrival all = {.barrier = BLOCK_BARRIERS};
  for (Path *path = warp->paths; path <= top_path(warp); path++) {
    const Op *op = path->waits_at;
    if (!op) continue;
    warp_use_frame(warp, &path->frame);
    unsigned l = first_lane(path->lanes & predicate_of(warp, op->guard));
    Arrival own = arrival_of(warp, op, l);
    if (all.barrier != BLOCK_BARRIERS && all.barrier != own.barrier)
      return warp_fault(warp, op, l, FAULT_ENDLESS_WAIT,
                        "deadlock: it waits at barrier %u, and others of its warp at barrier %u",
                        own.barrier, all.barrier);
    own.waits |= all.waits;
    all = own;
    path->waits_at = NULL;
  }
  return arrive(warp, all);
}
