/* What a reference dispatcher that takes several kernels keeps: the kernels and which is the head,
 * what each SM holds, and whose turn it is. The words are those of docs/block-policies.md.
 *
 * A policy embeds a SharingCore as its first member. Its step decides from the state as it stands,
 * calls sharing_core_pick for the SM that it chose, and ends with sharing_core_clock. */
#pragma once
#include "csim/sched/block_core.h"

enum { NO_KERNEL = BLOCK_MAX_KERNELS };

/* What some blocks take of an SM. */
typedef struct {
  uint32_t blocks, warps, registers, shared, barriers;
} Load;

typedef struct {
  uint32_t grid[3], priority, stream;
  bool is_cooperative, is_waiting;
  Load need;      /* of one block */
  uint64_t order; /* of its launch, from 1 */
  uint32_t blocks, picked, delivered;
} SharedKernel;

/* What one cycle did to the SMs. */
typedef struct {
  bool is_busy, has_pick;
  uint32_t picked_sm;
  SmMask done;
  Load picked_need, done_need;
} SharingCycle;

typedef struct {
  BlockPort port;
  BlockParams params;
  SharedKernel kernels[BLOCK_MAX_KERNELS];
  uint32_t head;    /* or NO_KERNEL */
  uint32_t waiting; /* kernels */
  Load held[BLOCK_MAX_SMS];
  uint32_t resident;   /* blocks, on all SMs */
  uint32_t turn;       /* where the next search for an SM starts */
  uint32_t after_last; /* the SM after the one that last finished a block */
  bool is_alone;       /* the last launch, if any, found the GPU idle */

  /* Private. */
  uint64_t launches;
  uint32_t passed, successor;
  uint32_t since_change; /* cycles since one began; 0 once picks may go on */
  bool was_idle;
  SharingCycle cycles[3]; /* this one, the one before, and the one before that */
} SharingCore;

/* Allocates `size` zeroed bytes that begin with a SharingCore; the port's destroy frees them. */
BlockPort *sharing_core_create(size_t size, const BlockParams *params, BlockStep *step);

bool sharing_core_idle(const SharingCore *core);

/* The best kernel, or NO_KERNEL; and whether some kernel starts in this cycle. */
uint32_t sharing_core_best(const SharingCore *core);
bool sharing_core_starts(const SharingCore *core, const BlockIn *in);

/* Whether there is a head with blocks left, and no change keeps them from being picked. */
bool sharing_core_may_pick(const SharingCore *core);

/* For a head: whether `count` more of its blocks fit beside what the SM held two cycles ago, and
 * whether the SM has room. */
bool sharing_core_fitted(const SharingCore *core, uint32_t sm, uint32_t count);
bool sharing_core_has_room(const SharingCore *core, uint32_t sm);

/* The first SM from `turn` on that is ready, has room and passes `test` (if any), or NO_SM. */
typedef bool SharingTest(const SharingCore *core, uint32_t sm);
uint32_t sharing_core_next_sm(const SharingCore *core, const BlockIn *in, SharingTest *test);

/* Charges one of the head's blocks to `sm`, and passes the turn to the SM after it. Returns how
 * many were picked before it. */
uint32_t sharing_core_pick(SharingCore *core, uint32_t sm);

/* Puts a kernel's block on the outputs, by its number. */
void sharing_core_deliver(const SharingCore *core, uint32_t kernel, uint32_t sm, uint32_t block,
                          BlockOut *out);

/* What the policy says of this cycle. */
typedef struct {
  uint32_t first_sm;
  bool is_busy, bars_change;
  bool always_lags; /* it looks two cycles back even at a kernel that is alone */
} SharingSay;

/* Sets out->quiet, and takes in the other outputs, finished blocks and a launch. Returns the kernel
 * that has started, or NO_KERNEL. */
uint32_t sharing_core_clock(SharingCore *core, const BlockIn *in, SharingSay say, BlockOut *out);
