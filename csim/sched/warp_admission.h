/* "Load admission" in docs/warp-policies.md: a load that is expected to miss widely is held until
 * there are MSHRs for it. oaws-static and oaws-dynamic share it.
 *
 * A policy's struct is an Admission, or starts with one. Its `reset` calls admission_reset, and it
 * takes the other three functions as its hooks, or calls them from its own. */
#pragma once

#include "csim/sched/warp_core.h"
#include "csim/sched/warp_starvation_guard.h"

enum {
  ADMISSION_PCS = 64,
  QUAD_WARPS = 4,
};

#define ADMISSION_READS                                                              \
  (WARP_READS(load) | WARP_READS(pc) | WARP_READS(threads) | WARP_READS(mshr_free) | \
   WARP_READS(mshr_idle) | WARP_READS(load_warp) | WARP_READS(load_pc) | WARP_READS(load_lines))
#define LEARNING_ADMISSION_READS (ADMISSION_READS | WARP_READS(load_hits) | WARP_READS(load_sets))

typedef struct {
  uint32_t patience;
  bool learns; /* how many warps the L1 can hold, as oaws-dynamic does */
} AdmissionPolicy;

typedef enum { STAGE_SEARCH, STAGE_MEASURE, STAGE_COUNT, STAGE_PRICE, STAGE_TEST } AdmissionStage;

typedef struct {
  WarpCore core;
  AdmissionPolicy policy;
  StarvationGuard guard;
  WarpMask older[WARP_MAX_WARPS / QUAD_WARPS]; /* by quad: the warps of older ones */
  uint8_t reported_lines[ADMISSION_PCS];       /* by each PC's latest report */
  WarpMask reading, charged, free;             /* for those of them that are still in `load` */

  AdmissionStage stage;
  unsigned candidate, rank, threads, price;
  bool is_offered, had_demand;
  unsigned reserve, debtor;

  WarpMask cached;
  unsigned ocw, counter;
} Admission;

void admission_reset(WarpCore *core, AdmissionPolicy policy);
WarpMask admission_hold(const WarpCore *core, const WarpIn *in);
unsigned admission_choose(const WarpCore *core, unsigned slot, WarpMask eligible);
void admission_clock(WarpCore *core, const WarpIn *in, WarpOut *out);
