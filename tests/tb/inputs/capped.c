/* The reference for capped.v. It keeps two of the three counters, in an order of its own. */
#include "csim/sched/block_core.h"

#ifndef CAP
#define CAP 32
#endif

const char *const block_dispatcher_stats[] = {"dealt", "cap", NULL};

static bool is_below_cap(const BlockCore *core, uint32_t sm) { return core->on_sm[sm] < CAP; }

static bool step(BlockPort *port, const BlockIn *in, BlockOut *out) {
  BlockCore *core = (BlockCore *)port;
  uint32_t sm = block_core_next_sm(core, in, is_below_cap);
  *out = (BlockOut){.idle = block_core_idle(core), .stats = {sm != NO_SM, CAP}};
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
