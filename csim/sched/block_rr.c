/* rr: the next block goes to the next SM that can take it. */
#include "csim/sched/block_policies.h"
#include "csim/sched/sharing_core.h"

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  SharingCore *core = (SharingCore *)port;
  *out = (BlockOut){.idle = sharing_core_idle(core)};

  uint32_t sm = sharing_core_next_sm(core, in, NULL);
  if (sm != NO_SM) sharing_core_deliver(core, core->head, sm, sharing_core_pick(core, sm), out);
  sharing_core_clock(core, in, (SharingSay){.first_sm = core->after_last}, out);
  return true;
}

BlockPort *block_rr_create(const BlockParams *params) {
  return sharing_core_create(sizeof(SharingCore), params, step);
}
