/* How a warp's lanes part, wait and meet again. Private to csim/exec.
 *
 * warp->paths is a reconvergence stack whose top is running. An entry's lanes that also appear
 * above it have yet to come to its PC. One with no such lanes is free to run, so unlike in a plain
 * stack it can be raised to the top when the running path has to wait. Lanes that have come to an
 * entry can also be sent ahead without the rest. */
#pragma once

#include "base/alloc.h"
#include "csim/exec/handlers.h"

/* One call of a function. Each lane has its own words in a row, and its own bit in a predicate, so
 * the frames of different paths may overlap. */
typedef struct {
  Extent base;
  uint32_t depth, call_pc, routine;
} Frame;

typedef struct Path {
  uint32_t pc, join; /* the top's current PC is the warp's */
  LaneMask lanes;
  LaneMask wanted;    /* the lanes that it is waiting for */
  const Op *waits_at; /* a barrier or collective, or NULL */
  Frame frame;
} Path;

/* Lanes that are owed the result of a bar.red. */
typedef struct {
  const Op *op;
  LaneMask lanes;
  Frame frame;
} Reduction;

typedef struct Stacks {
  Row thread_index[3];
  Row *rows;
  LaneMask *predicates;
  Extent capacity;
  Reduction *reductions; /* stb_ds array */
  bool is_grown;         /* out of its block's storage */
  uint32_t barrier_pc;
  uint32_t meetings; /* waits for the whole warp since it last ran a matrix instruction */
} Stacks;

/* Loads may stray this far outside shared memory, and read zeros. */
enum { SHARED_SLACK = 1024 };

/* The bytes after a block's or a warp's storage that a vector load may read and discard. */
enum { READ_PAST = 32 };

static inline Path *top_path(const Warp *warp) { return &arrlast(warp->paths); }

/* Makes the warp's operands refer to a frame. */
void warp_use_frame(Warp *warp, const Frame *frame);
/* Grows the stacks, which moves them. */
void warp_reserve(Warp *warp, Extent needed);

/* Sends each group of the active lanes to its own PC, the last group first, to meet at `join`. */
typedef struct {
  uint32_t pc;
  LaneMask lanes;
} Group;
Step paths_split(Warp *warp, const Group *groups, unsigned count, uint32_t join);

/* Each of these finds the next path to run. That may end the warp, or bring it to a barrier. */
Step paths_join(Warp *warp); /* the top has come to its join */
Step paths_call(Warp *warp, LaneMask lanes, uint32_t entry, const Frame *frame);
Step paths_return(Warp *warp, LaneMask lanes);
Step paths_exit(Warp *warp, LaneMask lanes);
Step paths_wait(Warp *warp, const Op *op, LaneMask wanted);
Step paths_yield(Warp *warp);

/* Those of `wanted` that are on other paths, and have more to do than to end. */
LaneMask paths_missing(const Warp *warp, LaneMask wanted);

/* Splits each waiting path that has only some of its lanes in `lanes`. */
void paths_part_waiting(Warp *warp, LaneMask lanes);

/* Which waiting lanes may run their collective, from the first choice to the last. */
typedef enum {
  COMPLETE_PATHS, /* whole paths, whose partners have all come */
  COMPLETE_LANES, /* any lanes whose partners have all come */
  /* Those that have waited longest. Their partners are stuck at a barrier or another collective,
   * which PTX leaves undefined, and such programs do run on hardware. */
  COMPLETE_WITHOUT_ABSENT
} Completion;

/* For paths_wait: runs the collectives of one kind, if any may run. */
bool collective_complete(Warp *warp, Completion completion);
/* For paths_wait: every path is at a barrier. */
Step barrier_complete(Warp *warp);
/* Also releases a barrier that was waiting only for this warp. */
void block_end_warp(Warp *warp);
void barriers_review(Block *block);

/* Called on each backward branch, once it is taken. */
Step loop_watch_sample(Warp *warp, const Op *op);
static inline Step watch_loop(Warp *warp, const Op *op) {
  bool is_due = --warp->watch.countdown == 0 || op->may_wait || warp->watch.is_restless;
  return is_due ? loop_watch_sample(warp, op) : STEP_JUMP;
}
void loop_watch_reset(Warp *warp);

/* Fills in the fault of a launch that is stuck. */
void fault_describe_wait(Launch *launch);

/* They cannot fault or jump. */
static inline void run_folded(Warp *warp, const Op *op) {
  warp->access = NULL;
  do {
    LaneMask lanes = warp->active & predicate_of(warp, op->guard);
    if (lanes) op->run(warp, op, lanes);
  } while (!op++->is_last_folded);
}

static inline Step step(Warp *warp, Access *access) {
  uint32_t pc = warp->pc++;
  const Op *op = &warp->ops[pc];
  if (op->folded) run_folded(warp, &warp->ops[op->folded]);
  LaneMask lanes = warp->active;
  if (op->guard.index != PREDICATE_TRUE) lanes &= predicate_of(warp, op->guard);
  Launch *launch = warp->launch;
  launch->warp_instructions++;
  launch->thread_instructions += lane_count(lanes);
  warp->has_run = true;
  warp->access = access;

  Step result = STEP_NEXT;
  if (lanes)
    result = op->run(warp, op, lanes);
  else
    launch->branches[pc].not_taken++;
  if (warp->pc != warp->join || result >= STEP_EXIT) return result;

  /* The lanes that have just met can run, so the warp neither ends nor waits. */
  paths_join(warp);
  return result == STEP_NEXT ? STEP_JUMP : result;
}
