/* Which of a launch's accesses happen before which.
 *
 * A clock ticks at each barrier, collective and fence, and each access is stamped with it. A warp
 * knows the accesses of each warp in its block up to some stamp. Otherwise an access is known only
 * by a handover: a fence, a write of a flag, and a read of a flag that was written no earlier. The
 * flags need not be the same, so a race may be missed, but order is never denied. */
#pragma once

#include "csim/exec/warp.h"

enum { ORDER_WARPS = LAUNCH_MAX_THREADS / WARP_LANES, THREAD_BITS = 40, PC_BITS = 21 };

/* One access. Threads are numbered across launches, with LAUNCH_MAX_THREADS to a block; 0 is none.
 */
typedef struct __attribute__((packed, aligned(4))) {
  uint64_t thread : THREAD_BITS, pc : PC_BITS;
  uint64_t writes : 1;
  uint64_t is_strong : 1; /* atomic or volatile */
  uint64_t repeats : 1;   /* a store of the value that was there */
  uint32_t time;
} Stamp;

typedef enum { SCOPE_BLOCK, SCOPE_DEVICE, SCOPES } Scope;

typedef struct {
  uint32_t of_warps[ORDER_WARPS];
  uint32_t of_flags;       /* the latest write of a flag that it has seen */
  uint32_t fences[SCOPES]; /* the latest, by any warp that it knows of */
} Knowledge;

typedef struct {
  Knowledge knows;
  uint32_t passed;                  /* its latest barrier */
  uint32_t fenced[SCOPES];          /* its own latest fence */
  uint32_t published;               /* the later of those two, when it last wrote a flag */
  uint32_t (*of_lanes)[WARP_LANES]; /* by lane, once only some of them have met */
} WarpOrder;

/* At `time`, a warp hands over its own accesses up to one stamp, and its block's up to another. */
typedef struct {
  uint32_t time, warp, own[SCOPES], block[SCOPES];
} Handover;

typedef struct LaunchOrder {
  uint64_t first_thread, thread_count;
  uint32_t now;
  struct {
    uint64_t key; /* a block's first thread */
    Handover *value;
  } *handovers; /* an stb_ds map of arrays */
} LaunchOrder;

typedef struct BlockOrder {
  LaunchOrder *launch;
  uint64_t first_thread;
  uint32_t all_passed;                /* its latest barrier of all warps, or 0 */
  Knowledge barriers[BLOCK_BARRIERS]; /* what their arrivals have brought */
  WarpOrder warps[ORDER_WARPS];
  struct ShadowPage *shared; /* the checker's, by page of shared memory */
} BlockOrder;

/* Makes the block's order if need be, or starts it afresh for the next block in that storage. */
BlockOrder *order_of(Block *block);
void order_free_block(BlockOrder *order);
void order_free_launch(LaunchOrder *order);

void order_meet(Warp *warp, LaneMask lanes);
void order_arrive(Warp *warp, unsigned barrier);
void order_release(Block *block, unsigned barrier,
                   bool awaited_all); /* while its warps still wait */
void order_fence(Warp *warp, Scope scope);
void order_write_flag(Warp *warp);

/* Whether `thread`, of this block, knows of an access by a barrier, a collective or its own order.
 */
static inline bool order_is_near(const BlockOrder *block, unsigned thread, Stamp access) {
  uint64_t other = access.thread - block->first_thread;
  if (other >= LAUNCH_MAX_THREADS)
    return access.thread - block->launch->first_thread >= block->launch->thread_count;
  const WarpOrder *warp = &block->warps[thread / WARP_LANES];
  if (other == thread || access.time <= warp->knows.of_warps[other / WARP_LANES]) return true;
  return warp->of_lanes && (other ^ thread) < WARP_LANES &&
         access.time <= warp->of_lanes[thread % WARP_LANES][other % WARP_LANES];
}

bool order_is_handed_over(const BlockOrder *block, unsigned thread, Stamp access);
