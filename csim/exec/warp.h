/* Blocks and warps in execution, one instruction at a time.
 *
 * An engine decides which warp goes next; what the instruction computes is decided here. Lanes that
 * part at a branch meet again at its post-dominator, unless one side has to wait for the other.
 * Floating point needs the host's default environment, FE_DFL_ENV. */
#pragma once

#include "csim/exec/access.h"
#include "csim/exec/launch.h"

enum { BLOCK_BARRIERS = 16 };

typedef struct Block Block;
typedef struct Warp Warp;

typedef enum {
  STEP_NEXT,    /* on to the following instruction */
  STEP_JUMP,    /* the PC is now elsewhere */
  STEP_ACCESS,  /* the Access is filled in; a global one is still to be performed */
  STEP_FENCE,   /* membar or fence beyond the block */
  STEP_BARRIER, /* the warp has arrived at warp->arrival; the PC may be anywhere */
  STEP_EXIT,    /* its last lane has ended */
  STEP_FAULT    /* the launch's fault says why, and the launch is over */
} Step;

typedef struct {
  unsigned barrier; /* 0 to 15 */
  unsigned warps;   /* how many release it; 0 for all of the block's live warps */
  bool waits;       /* false for bar.arrive */
} Arrival;

/* Polls in a row by the same lanes, and how many of the latest were alike. */
typedef struct {
  uint64_t hash;
  LaneMask lanes;
  uint16_t polls, repeats;
} Streak;

/* How far a warp has got in proving that it runs in a circle; see circling.c. */
typedef struct {
  uint64_t changes, anchor;
  uint32_t countdown, since_anchor, window, loop_pc;
  bool is_circling, is_restless;
  Streak streak;
} LoopWatch;

/* An engine may read pc, active, live, is_waiting, arrival and index. What every instruction
 * touches fills the first cache line. */
struct Warp {
  _Alignas(64) uint32_t pc; /* of the next instruction */
  LaneMask active;          /* the lanes that will run it, before its guard */
  uint32_t join;            /* the PC at which the running path ends */
  bool is_waiting;          /* at a barrier, by the block's own count */
  bool has_polled;          /* has gone round a loop that seems to wait for another warp */
  bool has_run;             /* since launch_is_stuck last looked */
  const struct Op *ops;
  Row *banks[2]; /* the running function's registers, and the kernel's constants */
  LaneMask *predicates;
  Access *access;
  Launch *launch;

  LaneMask live;  /* 0 once the warp has ended */
  unsigned index; /* in its block */
  Block *block;
  struct Path *paths; /* stb_ds array */
  struct Stacks *stacks;
  Arrival arrival;
  LaneMask carry;
  uint32_t local_base, local_stride;
  uint8_t *local;
  LoopWatch watch;
};

/* Asks the host's cache for the register in a slot of the warp's next instruction. */
static inline void warp_prefetch(const Warp *warp, unsigned slot) {
  uintptr_t row = (uintptr_t)warp->banks[0] + slot * sizeof(Row);
  __builtin_prefetch((const void *)row);
  __builtin_prefetch((const void *)(row + sizeof(Row) / 2));
}

typedef struct {
  unsigned arrived, expected; /* warps */
  unsigned votes, voters;     /* threads, for bar.red */
} Barrier;

struct Block {
  /* An engine may read these. */
  Warp *warps;
  unsigned warp_count, live_warps;
  uint64_t number; /* x first */
  Dim3 index;
  unsigned sm;

  /* Private. */
  Launch *launch;
  uint8_t *shared;
  unsigned shared_bytes;
  Barrier barriers[BLOCK_BARRIERS];
  struct BlockOrder *order; /* with a checker */
  Block *previous, *next;
};

/* Makes storage in which blocks of one launch can run, one after another. */
Block *block_create(Launch *launch);
void block_destroy(Block *block);

/* Starts a block in storage that is new, or whose block has ended with no access outstanding. */
void block_start(Block *block, uint64_t number, unsigned sm);

/* Runs the warp's next instruction and counts it in the launch. With an `access` to fill in, global
 * accesses are left to the caller; with NULL, everything is done at once. After STEP_ACCESS or
 * STEP_FENCE too, the PC can be other than the next one, if lanes met again there. A memory
 * instruction whose guard is false in every lane gives STEP_NEXT. */
Step exec_step(Warp *warp, Access *access);
