/* Threads that run the blocks of untimed launches side by side, with the result of running them one
 * after another.
 *
 * They work in batches, in which each claims the words that it touches. If two conflict, or a block
 * does anything else that depends on its order (it waits, faults, prints or reads the clock), the
 * whole batch is undone and left to the caller. A kernel whose batches lose time is not tried again
 * until that is a small part of its whole. None of this can change a result, so it may go by the
 * host's clock. */
#pragma once

#include "base/team.h"
#include "csim/exec/launch.h"

Crew *crew_create(Team *team); /* which must outlive it */
void crew_destroy(Crew *crew);

/* For tests: it tries every batch that it can, whatever that costs. */
void crew_make_eager(Crew *crew);

/* The blocks that it has run and kept. */
uint64_t crew_blocks(const Crew *crew);

/* The rest is for functional.c. What a crew knows of a launch; start from {0}. */
enum { MAX_WRITTEN = 16 };

typedef struct {
  uint64_t next_look;         /* in the launch's instructions */
  uint64_t credited;          /* the same, as far as the kernel's account has them */
  double began, seconds_each; /* for an instruction on one thread, by the first blocks */
  Allocation written[MAX_WRITTEN];
  size_t written_count;
} Shift;

/* For a launch with no block under way: runs the first few from `first` to before `end`, and
 * returns how many. Call it before every block for which shift_is_due. */
uint64_t crew_run(Crew *crew, Shift *shift, Launch *launch, uint64_t first, uint64_t end);

static inline bool shift_is_due(const Shift *shift, const Launch *launch) {
  return launch->warp_instructions >= shift->next_look;
}

void crew_end_shift(Crew *crew, Shift *shift, const Launch *launch);
