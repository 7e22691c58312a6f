/* Occlusion-aware scheduling, static: a divergent load is expected to miss for half its threads. */
#include "csim/sched/warp_admission.h"

typedef struct {
  WarpCore core;
  Admission admission;
} OawsStatic;

static void reset(WarpCore *core) {
  admission_reset(&((OawsStatic *)core)->admission, core, core->params.oaws_static_patience);
}

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  return admission_hold(&((const OawsStatic *)core)->admission, in);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  admission_clock(&((OawsStatic *)core)->admission, core, in, out);
}

const WarpRules warp_oaws_static_rules = {
    .size = sizeof(OawsStatic),
    .reset = reset,
    .hold = hold,
    .choose = warp_choose_greedy,
    .clock = clock_edge,
};
