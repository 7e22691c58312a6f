/* Occlusion-aware scheduling, dynamic: the oldest warps, as many as the L1 seems to hold, load
 * freely. The others pay for half their threads, and more the younger they are. */
#include "csim/sched/warp_admission.h"

typedef struct {
  WarpCore core;
  Admission admission;
  CacheEstimate estimate;
} OawsDynamic;

static void reset(WarpCore *core) {
  OawsDynamic *self = (OawsDynamic *)core;
  admission_reset(&self->admission, core, core->params.oaws_dynamic_patience);
  cache_estimate_reset(&self->estimate, &self->admission, core);
}

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  return admission_hold(&((const OawsDynamic *)core)->admission, in);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  OawsDynamic *self = (OawsDynamic *)core;
  admission_clock(&self->admission, core, in, out);
  cache_estimate_clock(&self->estimate, &self->admission, core, in);
}

const WarpRules warp_oaws_dynamic_rules = {
    .size = sizeof(OawsDynamic),
    .reset = reset,
    .hold = hold,
    .choose = warp_choose_greedy,
    .clock = clock_edge,
};
