/* What an instruction's effects allow a pass to do with it, and how long it takes. */
#pragma once

#include "csim/config/config.h"
#include "csim/ptx/ptx.h"

typedef enum {
  MOTION_FREE, /* only its registers matter */
  MOTION_LOAD,
  MOTION_STORE,
  MOTION_LOCAL, /* stays in its block, in order with memory accesses: shuffles, votes, carries */
  MOTION_NONE   /* nothing crosses it: jumps, calls, barriers, fences, atomics, volatiles, clocks */
} Motion;

Motion motion_of(const PtxFunction *function, const PtxInstruction *instruction);

/* The same, for what keeps every instruction in its block. Arithmetic may then cross a barrier, a
 * fence or a volatile access, and a relaxed atomic is a store to anywhere in its space. */
Motion motion_in_block(const PtxFunction *function, const PtxInstruction *instruction);

/* A load from beyond the SM, which is worth starting early. */
bool is_long_load(const PtxInstruction *instruction);

/* Cycles from its issue to that of a user. A long load is taken to miss the L1 and hit the L2. */
int latency_of(const GpuConfig *config, const PtxInstruction *instruction);

/* Cycles for which it holds its unit. */
int interval_of(const GpuConfig *config, const PtxInstruction *instruction);
