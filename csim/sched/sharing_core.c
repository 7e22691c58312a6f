#include "csim/sched/sharing_core.h"

#include "base/alloc.h"
#include "base/bits.h"
#include "csim/sched/warp_port.h"

enum {
  CHANGE_CYCLES = 6, /* from the beginning of a change to the start that it makes */
  MOST_PASSED = 8,
};

static void destroy(BlockPort *port) { free(port); }

BlockPort *sharing_core_create(size_t size, const BlockParams *params, BlockStep *step) {
  SharingCore *core = xcalloc(1, size);
  core->port = (BlockPort){.step = step, .destroy = destroy};
  core->port.reads = BLOCK_READS(need_barriers) | BLOCK_READS(launch_kernel) |
                     BLOCK_READS(launch_priority) | BLOCK_READS(launch_cooperative) |
                     BLOCK_READS(done_kernel);
  core->params = *params;
  core->head = NO_KERNEL;
  core->was_idle = core->is_alone = true;
  return &core->port;
}

/* ---- Which kernel ---- */

bool sharing_core_idle(const SharingCore *core) { return !core->waiting && !core->resident; }

static uint32_t first_waiting(const SharingCore *core, bool by_priority) {
  const SharedKernel *first = NULL;
  for (const SharedKernel *k = core->kernels; k < core->kernels + BLOCK_MAX_KERNELS; k++) {
    if (!k->is_waiting) continue;
    bool ties = first && (!by_priority || k->priority == first->priority);
    if (!first || (ties ? k->order < first->order : k->priority > first->priority)) first = k;
  }
  return first ? (uint32_t)(first - core->kernels) : NO_KERNEL;
}

uint32_t sharing_core_best(const SharingCore *core) {
  if (core->waiting == (core->head != NO_KERNEL)) return core->head;
  return first_waiting(core, core->passed < MOST_PASSED);
}

static bool finds_gpu_idle(const SharingCore *core, const BlockIn *in) {
  return in->launch && core->was_idle;
}

bool sharing_core_starts(const SharingCore *core, const BlockIn *in) {
  return finds_gpu_idle(core, in) || core->since_change == CHANGE_CYCLES;
}

bool sharing_core_may_pick(const SharingCore *core) {
  if (core->head == NO_KERNEL || core->since_change) return false;
  return core->kernels[core->head].picked < core->kernels[core->head].blocks;
}

/* Returns whether a change begins or is under way. */
static bool move_change_on(SharingCore *core, bool is_barred) {
  if (core->since_change && core->since_change <= CHANGE_CYCLES) {
    core->since_change++;
    return true;
  }
  uint32_t best = sharing_core_best(core);
  bool is_kept = core->head != NO_KERNEL && core->kernels[core->head].is_cooperative;
  bool begins = best != core->head && !is_kept && !is_barred;
  core->since_change = begins;
  core->successor = best;
  return begins;
}

/* A kernel stops waiting a cycle after its last block is delivered. */
static void count_delivery(SharingCore *core, const BlockOut *out) {
  if (!core->waiting) return;
  uint32_t oldest =
      core->waiting == 1 && core->head != NO_KERNEL ? core->head : first_waiting(core, false);
  SharedKernel *head = core->head == NO_KERNEL ? NULL : &core->kernels[core->head];
  if (head && head->delivered == head->blocks) {
    if (core->head != oldest) core->passed = MIN(core->passed + 1, MOST_PASSED);
    head->is_waiting = false;
    core->waiting--;
    core->head = NO_KERNEL;
  }
  if (!out->valid) return;
  core->kernels[out->kernel].delivered++;
  if (out->kernel == oldest) core->passed = 0;
}

static void take_launch(SharingCore *core, const BlockIn *in) {
  core->waiting++;
  core->kernels[in->launch_kernel] = (SharedKernel){
      .grid = {in->grid_x, in->grid_y, in->grid_z},
      .priority = in->launch_priority,
      .stream = in->launch_stream,
      .is_cooperative = in->launch_cooperative,
      .is_waiting = true,
      .need = {1, in->need_warps, in->need_registers, in->need_shared, in->need_barriers},
      .order = ++core->launches,
      .blocks = in->grid_x * in->grid_y * in->grid_z};
}

/* ---- Which SM ---- */

static Load plus(Load load, Load more, uint32_t times) {
  return (Load){load.blocks + times * more.blocks, load.warps + times * more.warps,
                load.registers + times * more.registers, load.shared + times * more.shared,
                load.barriers + times * more.barriers};
}

/* Unsigned sums wrap, so this many times is minus once. */
static Load minus(Load load, Load less) { return plus(load, less, UINT32_MAX); }

static bool fits(const SharingCore *core, Load load, uint32_t count) {
  const BlockParams *sm = &core->params;
  load = plus(load, core->kernels[core->head].need, count);
  return load.blocks <= sm->sm_blocks && load.warps <= sm->sm_warps &&
         load.registers <= sm->sm_registers && load.shared <= sm->sm_shared &&
         load.barriers <= warp_barrier_count(sm->sm_blocks);
}

static bool was_picked(const SharingCycle *cycle, uint32_t sm) {
  return cycle->has_pick && cycle->picked_sm == sm;
}

bool sharing_core_fitted(const SharingCore *core, uint32_t sm, uint32_t count) {
  Load load = core->held[sm];
  for (const SharingCycle *cycle = core->cycles; cycle <= core->cycles + 2; cycle++) {
    if (was_picked(cycle, sm)) load = minus(load, cycle->picked_need);
    if (sm_mask_has(&cycle->done, sm)) load = plus(load, cycle->done_need, 1);
  }
  return fits(core, load, count);
}

bool sharing_core_has_room(const SharingCore *core, uint32_t sm) {
  if (core->is_alone) return fits(core, core->held[sm], 1);
  return !was_picked(&core->cycles[1], sm) && !was_picked(&core->cycles[2], sm) &&
         sharing_core_fitted(core, sm, 1);
}

uint32_t sharing_core_next_sm(const SharingCore *core, const BlockIn *in, SharingTest *test) {
  if (!sharing_core_may_pick(core)) return NO_SM;
  uint32_t sms = core->params.sms;
  for (uint32_t i = 0, sm = core->turn; i < sms; i++, sm = sm + 1 < sms ? sm + 1 : 0)
    if (sm_mask_has(&in->ready, sm) && sharing_core_has_room(core, sm) && (!test || test(core, sm)))
      return sm;
  return NO_SM;
}

uint32_t sharing_core_pick(SharingCore *core, uint32_t sm) {
  SharedKernel *head = &core->kernels[core->head];
  core->cycles[0] = (SharingCycle){.has_pick = true, .picked_sm = sm, .picked_need = head->need};
  core->held[sm] = plus(core->held[sm], head->need, 1);
  core->resident++;
  core->turn = (sm + 1) % core->params.sms;
  return head->picked++;
}

void sharing_core_deliver(const SharingCore *core, uint32_t kernel, uint32_t sm, uint32_t block,
                          BlockOut *out) {
  const uint32_t *grid = core->kernels[kernel].grid;
  out->valid = true;
  out->kernel = kernel;
  out->sm = sm;
  out->x = block % grid[0];
  out->y = block / grid[0] % grid[1];
  out->z = block / grid[0] / grid[1];
}

static void finish_blocks(SharingCore *core, const BlockIn *in) {
  Load need = core->cycles[0].done_need = core->kernels[in->done_kernel].need;
  core->cycles[0].done = in->done;
  for (uint32_t word = 0; 64 * word < core->params.sms; word++)
    FOR_EACH_BIT(place, in->done.words[word]) {
      uint32_t sm = 64 * word + place;
      core->held[sm] = minus(core->held[sm], need);
      core->resident--;
      core->after_last = (sm + 1) % core->params.sms;
    }
}

/* ---- The clock ---- */

uint32_t sharing_core_clock(SharingCore *core, const BlockIn *in, SharingSay say, BlockOut *out) {
  SharingCycle *cycles = core->cycles;
  uint32_t starter = core->since_change == CHANGE_CYCLES ? core->successor : NO_KERNEL;
  bool is_changing = move_change_on(core, say.bars_change), has_done = sm_mask_any(&in->done);
  cycles[0].is_busy = in->launch || has_done || cycles[0].has_pick || is_changing || say.is_busy;
  out->quiet = !cycles[0].is_busy && !cycles[1].is_busy &&
               !(cycles[2].is_busy && (say.always_lags || !core->is_alone));

  count_delivery(core, out);
  if (has_done) finish_blocks(core, in);
  if (in->launch) {
    take_launch(core, in);
    core->is_alone = core->was_idle;
  }
  if (finds_gpu_idle(core, in)) {
    starter = in->launch_kernel;
    core->turn = say.first_sm;
  }
  if (starter != NO_KERNEL) core->head = starter;
  core->was_idle = out->idle && !in->launch;
  cycles[2] = cycles[1];
  cycles[1] = cycles[0];
  cycles[0] = (SharingCycle){0};
  return starter;
}
