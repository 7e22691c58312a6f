/* What a reference dispatcher that takes one kernel at a time keeps: the kernel, the blocks on each
 * SM, and whose turn it is. sharing_core.h is for several kernels.
 *
 * A policy embeds a BlockCore as its first member. Its step decides from the state as it stands,
 * calls block_core_pick for the SM that it chose, and ends with block_core_clock. */
#pragma once
#include <stddef.h>

#include "csim/sched/block_port.h"

enum { NO_SM = BLOCK_MAX_SMS };

typedef struct {
  BlockPort port;
  BlockParams params;
  BlockIn kernel;    /* the inputs at the last launch: its grid and its needs */
  uint32_t blocks;   /* in that grid */
  uint32_t picked;   /* those picked so far */
  uint32_t resident; /* those picked and not yet done */
  uint32_t on_sm[BLOCK_MAX_SMS];
  uint32_t turn;       /* where the next search for an SM starts */
  uint32_t after_last; /* the SM after the one that last finished a block */
  bool counts_barriers;
} BlockCore;

typedef bool BlockStep(BlockPort *port, const BlockIn *in, BlockOut *out);

/* Allocates `size` zeroed bytes that begin with a BlockCore; the port's destroy frees them. */
BlockPort *block_core_create(size_t size, const BlockParams *params, BlockStep *step);

/* Makes an SM's barriers count towards its room, as its warps, registers and shared memory do. */
void block_core_count_barriers(BlockCore *core);

bool block_core_has_room(const BlockCore *core, uint32_t sm);
bool block_core_idle(const BlockCore *core);

/* The first SM from `turn` on that is ready, has room and passes `test` (if any), or NO_SM. */
typedef bool SmTest(const BlockCore *core, uint32_t sm);
uint32_t block_core_next_sm(const BlockCore *core, const BlockIn *in, SmTest *test);

/* Charges one block to `sm`, and passes the turn to the SM after it. */
void block_core_pick(BlockCore *core, uint32_t sm);

/* Puts the block of that number on the outputs. */
void block_core_deliver(const BlockCore *core, uint32_t sm, uint32_t block, BlockOut *out);

/* Takes in finished blocks and a launch, which gives the first turn to `first_sm`. */
void block_core_clock(BlockCore *core, const BlockIn *in, uint32_t first_sm);
