/* Static OAWS: gto, with every divergent load expected to miss for half of its threads. */
#include "csim/sched/warp_admission.h"

static void reset(WarpCore *core) {
  AdmissionPolicy policy = {
      .patience = core->params.oaws_static_patience,
      .coherent_lines = COHERENT_LINES,
      .favourite = admission_oldest,
  };
  admission_reset(core, policy);
}

const WarpRules warp_oaws_static_rules = {
    .size = sizeof(Admission),
    .reset = reset,
    .hold = admission_hold,
    .choose = warp_choose_greedy,
    .clock = admission_clock,
    .reads = ADMISSION_READS,
};
