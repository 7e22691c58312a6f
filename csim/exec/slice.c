#include "csim/exec/slice.h"

#include "csim/exec/check/checker.h"
#include "csim/exec/paths.h"
#include "csim/exec/tracker.h"

enum {
  TURN_INSTRUCTIONS = 4096,   /* the most that a warp runs before the next one's turn */
  SLICE_ROUNDS = 64,          /* the turns that each warp of a block has before the next block's */
  FREE_INSTRUCTIONS = 1 << 21 /* up to these, a round from barrier to barrier is not counted */
};

/* Returns the warp's last step. */
static inline Step run_turn(Warp *warp, bool checks) {
  Launch *launch = warp->launch;
  warp->has_polled = false;
  for (unsigned i = 0; i < TURN_INSTRUCTIONS && !warp->has_polled; i++) {
    launch->clock++;
    if (checks) check_step(warp);
    Step result = step(warp, NULL);
    if (result >= STEP_BARRIER) return result;
  }
  return STEP_NEXT;
}

bool slice_run(Block *block) {
  Launch *launch = block->launch;
  bool checks = launch->checker;
  uint64_t first = launch->warp_instructions;
  for (unsigned rounds = 0; rounds < SLICE_ROUNDS && block->live_warps;) {
    uint64_t before = launch->warp_instructions;
    bool counts = before - first > FREE_INSTRUCTIONS;
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
      if (!warp->live || warp->is_waiting) continue;
      Step last = checks ? run_turn(warp, true) : run_turn(warp, false);
      if (last == STEP_FAULT) return false;
      counts |= last == STEP_NEXT;
    }
    rounds += counts || launch->warp_instructions == before;
  }
  if (launch->tracker) tracker_end_slice(launch->tracker, launch->warp_instructions - first);
  return true;
}

bool slice_start(Block *block, uint64_t number) {
  block_start(block, number, (unsigned)(number % MAX(block->launch->sm_count, 1)));
  return slice_run(block);
}
