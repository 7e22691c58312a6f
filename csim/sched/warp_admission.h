/* "Load admission" in docs/warp-policies.md: a load that is expected to miss widely is held until
 * there are MSHRs for it. oaws-static, oaws-dynamic and weave share it.
 *
 * A policy's struct is an Admission, or starts with one. Its `reset` calls admission_reset, and it
 * takes admission_hold and admission_clock as its hooks, or calls them from its own. */
#pragma once

#include "csim/sched/warp_core.h"
#include "csim/sched/warp_starvation_guard.h"

enum {
  COHERENT_LINES = 2, /* OAWS calls a load of more lines divergent */
  ADMISSION_PCS = 64,
  ADMISSION_HISTORY = 4, /* this cycle, and the three that an admission takes */
};

#define ADMISSION_READS                                                              \
  (WARP_READS(load) | WARP_READS(pc) | WARP_READS(threads) | WARP_READS(mshr_free) | \
   WARP_READS(mshr_idle) | WARP_READS(load_warp) | WARP_READS(load_pc) | WARP_READS(load_lines))
#define LEARNING_ADMISSION_READS (ADMISSION_READS | WARP_READS(load_hits) | WARP_READS(load_sets))

typedef struct {
  uint32_t patience;
  unsigned coherent_lines; /* a PC whose report has more is divergent */
  bool learns;             /* how many warps the L1 can hold, as oaws-dynamic does */
  /* The warp that a slot puts forward, of some that want admission. */
  unsigned (*favourite)(const WarpCore *core, WarpMask warps);
} AdmissionPolicy;

/* What happened in one cycle. */
typedef struct {
  WarpMask still_loading; /* in `load`, and did not issue */
  WarpMask fit_l1;        /* live, with a rank below `ocw` */
  WarpMask wanting;
  WarpMask nominee; /* one warp or none */
  unsigned price;   /* of the warp nominated a cycle earlier, or 0 */
  bool passed;      /* the price read a cycle earlier */
  bool restless;
} AdmissionCycle;

typedef struct {
  WarpCore core;
  AdmissionPolicy policy;
  bool new_favourites; /* the policy sets it for a cycle in which they may have changed */
  StarvationGuard guard;
  uint64_t now;                              /* cycles since reset */
  AdmissionCycle history[ADMISSION_HISTORY]; /* cycle t is at t mod its length */
  unsigned reported_lines[ADMISSION_PCS];    /* by each PC's latest report */
  WarpMask divergent;                        /* warps whose load was so when it was fresh */
  unsigned turn;
  WarpMask owing;
  unsigned reserve;
  unsigned ocw, counter;
} Admission;

void admission_reset(WarpCore *core, AdmissionPolicy policy);
WarpMask admission_hold(const WarpCore *core, const WarpIn *in);
void admission_clock(WarpCore *core, const WarpIn *in, WarpOut *out);

/* OAWS's favourite. */
unsigned admission_oldest(const WarpCore *core, WarpMask warps);
