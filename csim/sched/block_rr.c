/* rr: the next block goes to the next SM that can take it. */
#include <string.h>

#include "csim/sched/block_core.h"
#include "csim/sched/block_policies.h"

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  BlockCore *core = (BlockCore *)port;
  memset(out, 0, sizeof *out);
  out->idle = block_core_idle(core);

  uint32_t sm = block_core_next_sm(core, in, NULL);
  if (sm != NO_SM) {
    block_core_deliver(core, sm, core->picked, out);
    block_core_pick(core, sm);
  }

  out->quiet = !in->launch && !sm_mask_any(&in->done) && !out->valid;
  block_core_clock(core, in, core->after_last);
  return true;
}

BlockPort *block_rr_create(const BlockParams *params) {
  return block_core_create(sizeof(BlockCore), params, step);
}
