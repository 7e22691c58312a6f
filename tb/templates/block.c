/* The reference for @NAME@.v: what its policy means, in the plainest way.
 * A policy with state of its own declares a struct that starts with a BlockCore. */
#include "csim/sched/block_core.h"

/* One clock. */
static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  BlockCore *core = (BlockCore *)port;
  *out = (BlockOut){.idle = block_core_idle(core)};

  uint32_t sm = block_core_next_sm(core, in, NULL);
  if (sm != NO_SM) {
    block_core_deliver(core, sm, core->picked, out);
    block_core_pick(core, sm);
  }

  out->quiet = !in->launch && !sm_mask_any(&in->done) && !out->valid;
  block_core_clock(core, in, core->after_last);
  return true;
}

BlockPort *block_dispatcher_create(const BlockParams *params) {
  BlockPort *port = block_core_create(sizeof(BlockCore), params, step);
  block_core_count_barriers((BlockCore *)port);
  return port;
}
