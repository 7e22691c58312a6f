#include "csim/sched/block_core.h"

#include "base/alloc.h"
#include "csim/sched/warp_port.h"

static void destroy(BlockPort *port) { free(port); }

BlockPort *block_core_create(size_t size, const BlockParams *params, BlockStep *step) {
  BlockCore *core = xcalloc(1, size);
  core->port = (BlockPort){.step = step, .destroy = destroy};
  core->params = *params;
  return &core->port;
}

void block_core_count_barriers(BlockCore *core) {
  core->counts_barriers = true;
  core->port.reads |= BLOCK_READS(need_barriers);
}

bool block_core_has_room(const BlockCore *core, uint32_t sm) {
  const BlockParams *capacity = &core->params;
  uint32_t blocks = core->on_sm[sm] + 1;
  uint32_t barriers = core->counts_barriers ? core->kernel.need_barriers : 0;
  return blocks <= capacity->sm_blocks && blocks * core->kernel.need_warps <= capacity->sm_warps &&
         blocks * core->kernel.need_registers <= capacity->sm_registers &&
         blocks * core->kernel.need_shared <= capacity->sm_shared &&
         blocks * barriers <= warp_barrier_count(capacity->sm_blocks);
}

bool block_core_idle(const BlockCore *core) {
  return core->picked == core->blocks && core->resident == 0;
}

uint32_t block_core_next_sm(const BlockCore *core, const BlockIn *in, SmTest *test) {
  if (core->picked == core->blocks) return NO_SM;
  for (uint32_t i = 0; i < core->params.sms; i++) {
    uint32_t sm = (core->turn + i) % core->params.sms;
    if (sm_mask_has(&in->ready, sm) && block_core_has_room(core, sm) && (!test || test(core, sm)))
      return sm;
  }
  return NO_SM;
}

void block_core_pick(BlockCore *core, uint32_t sm) {
  core->picked++;
  core->resident++;
  core->on_sm[sm]++;
  core->turn = (sm + 1) % core->params.sms;
}

void block_core_deliver(const BlockCore *core, uint32_t sm, uint32_t block, BlockOut *out) {
  out->valid = true;
  out->sm = sm;
  out->x = block % core->kernel.grid_x;
  out->y = block / core->kernel.grid_x % core->kernel.grid_y;
  out->z = block / core->kernel.grid_x / core->kernel.grid_y;
}

static void finish_blocks(BlockCore *core, const SmMask *done) {
  for (uint32_t sm = 0; sm < core->params.sms; sm++) {
    if (!sm_mask_has(done, sm)) continue;
    core->resident--;
    core->on_sm[sm]--;
    core->after_last = (sm + 1) % core->params.sms;
  }
}

void block_core_clock(BlockCore *core, const BlockIn *in, uint32_t first_sm) {
  if (sm_mask_any(&in->done)) finish_blocks(core, &in->done);
  if (in->launch) {
    core->kernel = *in;
    core->blocks = in->grid_x * in->grid_y * in->grid_z;
    core->picked = 0;
    core->turn = first_sm;
  }
}
