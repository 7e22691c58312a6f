/* Dynamic OAWS: the oldest warps, as many as the L1 is found to hold, are expected to hit, and the
 * others to miss the more the younger they are. */
#include "csim/sched/warp_admission.h"

static void reset(WarpCore *core) {
  admission_reset(core, (AdmissionPolicy){core->params.oaws_dynamic_patience, .learns = true});
}

const WarpRules warp_oaws_dynamic_rules = {
    .size = sizeof(Admission),
    .reset = reset,
    .hold = admission_hold,
    .choose = admission_choose,
    .clock = admission_clock,
    .reads = LEARNING_ADMISSION_READS,
};
