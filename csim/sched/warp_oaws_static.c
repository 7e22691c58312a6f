/* Static OAWS: every divergent load is expected to miss for half of its threads. */
#include "csim/sched/warp_admission.h"

static void reset(WarpCore *core) {
  admission_reset(core, (AdmissionPolicy){core->params.oaws_static_patience, .learns = false});
}

const WarpRules warp_oaws_static_rules = {
    .size = sizeof(Admission),
    .reset = reset,
    .hold = admission_hold,
    .choose = admission_choose,
    .clock = admission_clock,
    .reads = ADMISSION_READS,
};
