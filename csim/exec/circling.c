/* Finds warps that run in circles: to let their other paths run, and to report an endless wait.
 *
 * A warp is sampled every few loop iterations while no memory changes. It is circling when a sample
 * equals an earlier one, the anchor, which moves on at doubling intervals (Brent's method). */
#include <xxhash.h>

#include "csim/exec/paths.h"

enum {
  SAMPLE_INTERVAL = 32, /* backward branches */
  REPEATS_TO_YIELD = 3,
  POLLS_TO_YIELD = 4096, /* even if each has a new answer */
  LOOKS_TO_BE_SURE = 3
};

void loop_watch_reset(Warp *warp) {
  warp->watch = (LoopWatch){.changes = warp->launch->changes, .countdown = SAMPLE_INTERVAL};
}

static uint64_t state_hash(const Warp *warp) {
  const Stacks *stacks = warp->stacks;
  uint64_t hash = (uint64_t)warp->pc << 32 | warp->carry;
  top_path(warp)->pc = warp->pc;
  for (const Path *path = warp->paths; path <= top_path(warp); path++)
    hash = XXH3_64bits_withSeed((uint32_t[]){path->pc, path->lanes}, 2 * sizeof(uint32_t), hash);
  hash = XXH3_64bits_withSeed(stacks->predicates, stacks->capacity.predicates * sizeof(LaneMask),
                              hash);
  return hash ^ XXH3_64bits(stacks->rows, stacks->capacity.rows * sizeof(Row));
}

static void sample(Warp *warp) {
  LoopWatch *watch = &warp->watch;
  watch->countdown = SAMPLE_INTERVAL;
  if (watch->changes != warp->launch->changes) {
    watch->changes = warp->launch->changes;
    watch->anchor = watch->since_anchor = watch->window = 0;
    watch->is_circling = watch->is_restless = false;
    return;
  }
  uint64_t hash = state_hash(warp);
  if (hash == watch->anchor) {
    watch->is_circling = watch->is_restless = true;
    watch->since_anchor = 0;
  } else if (++watch->since_anchor > watch->window) {
    watch->anchor = hash;
    watch->window = 2 * watch->window + 1;
    watch->since_anchor = 0;
    watch->is_circling = false;
  }
}

/* The address and the answer of a poll, which repeat even in a loop that counts its tries. */
static uint64_t poll_hash(const Warp *warp, const Op *poll) {
  uint64_t address = XXH3_64bits(row_of(warp, poll->source[0]), sizeof(Row));
  if (poll->result[0].form == FORM_PREDICATE)
    return address + (predicate_of(warp, poll->result[0]) & warp->active);
  return XXH3_64bits_withSeed(row_of(warp, poll->result[0]), sizeof(Row), address);
}

/* Whether a path seems to be waiting, whatever other warps have done meanwhile. A loop that is
 * merely long should rarely yield, since lanes sent ahead stay apart until they synchronise. */
static bool is_spinning(Warp *warp, const Op *op) {
  uint64_t hash = op->poll ? poll_hash(warp, op->poll) : state_hash(warp);
  Streak *streak = &warp->watch.streak;
  if (streak->lanes != warp->active) *streak = (Streak){.lanes = warp->active};
  streak->repeats = hash == streak->hash ? streak->repeats + 1 : 0;
  streak->hash = hash;
  if (streak->repeats < REPEATS_TO_YIELD && ++streak->polls < POLLS_TO_YIELD) return false;
  *streak = (Streak){0};
  return true;
}

Step loop_watch_sample(Warp *warp, const Op *op) {
  LoopWatch *watch = &warp->watch;
  watch->loop_pc = (uint32_t)(op - warp->ops);
  if (watch->countdown == 0) sample(warp);
  warp->has_polled |= op->may_wait || watch->is_circling;
  if (warp->active == warp->live) {
    watch->streak.lanes = 0;
    return STEP_JUMP;
  }
  return watch->is_restless || (op->may_wait && is_spinning(warp, op)) ? paths_yield(warp)
                                                                       : STEP_JUMP;
}

static bool is_circling(const Warp *warp) {
  return warp->watch.is_circling && warp->watch.changes == warp->launch->changes;
}

/* Whether each warp that has run since the last look is circling. */
static bool only_circle(const Launch *launch) {
  bool all = true;
  for (Block *block = launch->blocks; block; block = block->next)
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
      if (warp->live && warp->has_run && !is_circling(warp)) all = false;
      warp->has_run = false;
    }
  return all;
}

bool launch_is_stuck(Launch *launch) {
  launch_collect(launch);
  bool has_changed = launch->changes != launch->changes_seen;
  bool is_stuck = launch_has_blocks(launch) && !has_changed;
  for (Launch *part = launch; part; part = part->next_part) {
    if (has_changed && part->whole) part->changes++;
    part->changes_seen = part->changes;
    is_stuck &= only_circle(part);
  }
  launch->stuck_looks = is_stuck ? launch->stuck_looks + 1 : 0;
  if (launch->stuck_looks < LOOKS_TO_BE_SURE) return false;
  fault_describe_wait(launch);
  return true;
}
