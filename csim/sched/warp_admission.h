/* Holding divergent loads until their misses will find MSHRs: "Load admission" in
 * docs/warp-policies.md. */
#pragma once

#include "csim/sched/warp_core.h"
#include "csim/sched/warp_starvation_guard.h"

/* A load on its way to admission. */
typedef struct {
  WarpMask warp; /* one or none */
  unsigned mshrs;
} Bid;

typedef struct {
  /* A policy may change these after the reset. */
  StarvationGuard guard;
  unsigned coherent_lines; /* a load that touches more is divergent */
  unsigned (*favourite)(const WarpCore *core, WarpMask wanting); /* of one slot's warps */
  bool charge_rank; /* a prediction includes the warp's rank */
  WarpMask cached;  /* the warps expected to hit, which are not charged */
  bool reordered;   /* the favourites may differ from the previous cycle's */

  uint64_t divergent_pcs; /* indexed by the PC's low bits */
  WarpMask seen, divergent;
  unsigned turn;
  WarpMask candidate;
  Bid priced, offered;
  bool fits;
  WarpMask owing; /* admitted loads that the L1 has not finished with */
  unsigned reserved;
  WarpMask wanted; /* `wanting` of the previous cycle */
  unsigned settling;
} Admission;

/* Admission as both OAWS policies have it: the oldest first, with nothing cached. */
void admission_reset(Admission *admission, WarpCore *core, uint32_t patience);

WarpMask admission_hold(const Admission *admission, const WarpIn *in);

/* The clock edge. Sets out->demand, and may clear out->quiet. */
void admission_clock(Admission *admission, const WarpCore *core, const WarpIn *in, WarpOut *out);

/* The dynamic prediction: it learns how many warps the L1 can hold from how divergent loads fare,
 * and lets that many of the oldest load freely. */
typedef struct {
  unsigned warps; /* `ocw` */
  unsigned counter;
} CacheEstimate;

/* Each is called after admission's function of the same kind. */
void cache_estimate_reset(CacheEstimate *estimate, Admission *admission, WarpCore *core);
void cache_estimate_clock(CacheEstimate *estimate, Admission *admission, const WarpCore *core,
                          const WarpIn *in);
