/* What an SM needs to know of an instruction on one GPU, laid out so that the usual ones are issued
 * with no loop and few branches. */
#pragma once
#include "csim/sm/cost.h"

/* Warps are kept in sets by their next instruction: its WarpUnit, or one of these. */
enum { GROUP_LOAD = WARP_UNIT_MEMORY + 1, GROUP_F64_ON_SFU, PLAN_GROUPS };

/* No instruction has this scoreboard slot, so it always holds 0. */
enum { PLAN_SLOTS = 4, NO_SLOT = 1 };

typedef struct {
  const OpTiming *timing;
  uint16_t slots[PLAN_SLOTS]; /* its first, and then NO_SLOT */
  uint16_t written;           /* the first that it writes, or NO_SLOT */
  uint16_t guard, guard_cycles;
  uint16_t latency, interval; /* as in OpCost */
  uint8_t unit, kind;         /* a UnitClass and a WarpUnit */
  uint8_t group;
  bool waits_oddly;  /* for more than those slots */
  bool issues_oddly; /* it is not just computed, with at most one result, for the next to follow */
} OpPlan;

/* One for each PC, for the caller to free. */
OpPlan *plan_kernel(const GpuConfig *config, const Kernel *kernel);
