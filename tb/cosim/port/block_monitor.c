#include "base/alloc.h"
#include "base/bits.h"
#include "tb/cosim/port/monitor.h"
#include "tb/cosim/port/rule_words.h"

void block_monitor_start(BlockMonitor *monitor, const BlockParams *params, InputSet reads) {
  monitor->reads = reads;
  monitor->is_sharing = reads & BLOCK_READS(launch_kernel);
  monitor->barrier_capacity = UINT32_MAX;
  monitor->residents_of = xcalloc(params->sms, sizeof *monitor->residents_of);
}

void block_monitor_free(BlockMonitor *monitor) {
  for (unsigned id = 0; id < BLOCK_MAX_KERNELS; id++) free(monitor->kernels[id].delivered);
  free(monitor->residents_of);
}

/* ---- What every dispatcher must obey ---- */

/* The ids on the port of a dispatcher that is not sharing may hold anything. */
static unsigned id_of(const BlockMonitor *monitor, uint32_t signal) {
  return monitor->is_sharing ? signal % BLOCK_MAX_KERNELS : 0;
}

static uint64_t block_number(const MonitoredKernel *kernel, const BlockOut *out) {
  return ((uint64_t)out->z * kernel->grid_y + out->y) * kernel->grid_x + out->x;
}

static bool was_delivered(const MonitoredKernel *kernel, uint64_t number) {
  return bits_has(kernel->delivered[number / 64], number % 64);
}

unsigned block_monitor_count_sms(const SmMask *sms) {
  unsigned count = 0;
  for (unsigned word = 0; word < COUNT_OF(sms->words); word++)
    count += bits_count(sms->words[word]);
  return count;
}

/* The facts of the rules. Each is read only once the rules before it have made that safe. */
#define ITS (&was->kernels[id_of(was, out->kernel)])
#define USED(resource) (was->used[out->sm].resource + ITS->needs.resource)
#define unknown false
#define named (id_of(was, out->kernel) != 0)
#define outside (out->x >= ITS->grid_x || out->y >= ITS->grid_y || out->z >= ITS->grid_z)
#define watched true
#define repeated was_delivered(ITS, block_number(ITS, out))
#define left (was->undelivered != 0)
#define its_kernel_left (ITS->undelivered != 0)
#define sm_ready sm_mask_has(&in->ready, out->sm)
#define sm_blocks_used USED(blocks)
#define sm_warps_used USED(warps)
#define sm_registers_used USED(registers)
#define sm_shared_used USED(shared)
#define sm_barriers_used USED(barriers)
#define overtakes was->overtaken
#define interrupts (was->half_placed & ~bit(id_of(was, out->kernel)))
#define running (was->residents != 0)
#define all_ready (block_monitor_count_sms(&in->ready) == size->sms)

const char *block_monitor_check(const BlockMonitor *was, const BlockParams *size, const BlockIn *in,
                                const BlockOut *out, bool drifted) {
#define RULES "tb/checkers/block_rules.def"
#define ON_RULE RETURN_IF_BROKEN
#include "tb/checkers/rules.def"
  return NULL;
}

static void take_steps(BlockMonitor *next, const BlockParams *size, const BlockIn *in,
                       const BlockOut *out) {
  const BlockMonitor *was = next; /* no step changes a fact */
#define RULES "tb/checkers/block_rules.def"
#define ON_STEP TAKE_STEP
#include "tb/checkers/rules.def"
}

/* ---- Following the blocks ---- */

static uint32_t times_in(uint32_t capacity, uint32_t need) {
  return need ? capacity / need : UINT32_MAX;
}

static SmAmounts needs_of(const BlockMonitor *monitor, const BlockIn *in) {
  return (SmAmounts){1, in->need_warps, in->need_registers, in->need_shared,
                     monitor->is_sharing ? in->need_barriers : 0};
}

uint32_t block_monitor_fitting(const BlockParams *params, SmAmounts used, SmAmounts needs) {
  uint32_t barriers = warp_barrier_count(params->sm_blocks);
  uint32_t most =
      MIN(params->sm_blocks - used.blocks, times_in(params->sm_warps - used.warps, needs.warps));
  most = MIN(most, times_in(params->sm_registers - used.registers, needs.registers));
  most = MIN(most, times_in(params->sm_shared - used.shared, needs.shared));
  return MIN(most, times_in(barriers - used.barriers, needs.barriers));
}

static void launch(BlockMonitor *monitor, const BlockParams *params, const BlockIn *in) {
  if (monitor->reads & BLOCK_READS(need_barriers) && !monitor->is_sharing)
    monitor->barrier_capacity = times_in(warp_barrier_count(params->sm_blocks), in->need_barriers);
  monitor->latest = id_of(monitor, in->launch_kernel);
  MonitoredKernel *kernel = &monitor->kernels[monitor->latest];
  uint32_t blocks = in->grid_x * in->grid_y * in->grid_z;
  free(kernel->delivered);
  *kernel = (MonitoredKernel){.grid_x = in->grid_x,
                              .grid_y = in->grid_y,
                              .grid_z = in->grid_z,
                              .needs = needs_of(monitor, in),
                              .priority = in->launch_priority,
                              .is_cooperative = monitor->is_sharing && in->launch_cooperative,
                              .launch = monitor->launches++,
                              .undelivered = blocks,
                              .delivered = xcalloc(blocks / 64 + 1, sizeof(uint64_t))};
  monitor->undelivered += blocks;
  monitor->waiting |= bit(monitor->latest);
  monitor->in_flight |= bit(monitor->latest);
}

/* `times` is 1 or -1. */
static void add_amounts(SmAmounts *sum, const SmAmounts *needs, uint32_t times) {
  sum->blocks += times * needs->blocks;
  sum->warps += times * needs->warps;
  sum->registers += times * needs->registers;
  sum->shared += times * needs->shared;
  sum->barriers += times * needs->barriers;
}

static bool is_oldest(const BlockMonitor *monitor, const MonitoredKernel *kernel) {
  FOR_EACH_BIT(id, monitor->waiting) {
    if (monitor->kernels[id].launch < kernel->launch) return false;
  }
  return true;
}

static void deliver(BlockMonitor *monitor, const BlockOut *out) {
  unsigned id = id_of(monitor, out->kernel);
  MonitoredKernel *kernel = &monitor->kernels[id];
  uint64_t number = block_number(kernel, out);
  kernel->delivered[number / 64] |= bit(number % 64);
  bool is_last = --kernel->undelivered == 0;
  monitor->undelivered--;
  monitor->overtaken = is_oldest(monitor, kernel) ? 0 : monitor->overtaken + is_last;
  monitor->half_placed = kernel->is_cooperative && !is_last ? bit(id) : 0;
  if (is_last) monitor->waiting &= ~bit(id);
  monitor->last_served = id;

  SmAmounts *used = &monitor->used[out->sm];
  monitor->residents_of[out->sm][used->blocks] = (ResidentBlock){id, (uint32_t)number};
  add_amounts(used, &kernel->needs, 1);
  kernel->residents++;
  monitor->residents++;
  sm_mask_set(&monitor->still_ready, out->sm, false);
}

/* That block of a kernel among an SM's residents, or else another of the kernel's, or else NULL. */
static ResidentBlock *find_resident(const BlockMonitor *monitor, unsigned sm, unsigned id,
                                    uint32_t number) {
  ResidentBlock *found = NULL;
  for (unsigned i = 0, count = monitor->used[sm].blocks; i < count; i++) {
    ResidentBlock *block = &monitor->residents_of[sm][(number + i) % count];
    if (block->kernel != id) continue;
    if (block->number == number || !(monitor->reads & BLOCK_READS(done_block))) return block;
    if (!found) found = block;
  }
  return found;
}

static void finish(BlockMonitor *monitor, unsigned sm, const BlockIn *in) {
  unsigned id = id_of(monitor, in->done_kernel);
  MonitoredKernel *kernel = &monitor->kernels[id];
  *find_resident(monitor, sm, id, in->done_block[sm]) =
      monitor->residents_of[sm][monitor->used[sm].blocks - 1];
  add_amounts(&monitor->used[sm], &kernel->needs, UINT32_MAX);
  monitor->residents--;
  if (!--kernel->residents && !kernel->undelivered) monitor->in_flight &= ~bit(id);
}

void block_monitor_clock(BlockMonitor *next, const BlockParams *size, const BlockIn *in,
                         const BlockOut *out) {
  take_steps(next, size, in, out);
  next->still_ready = in->ready;
  for (unsigned word = 0; word < COUNT_OF(in->done.words); word++)
    FOR_EACH_BIT(sm, in->done.words[word]) finish(next, 64 * word + sm, in);
  if (out->valid) deliver(next, out);
  if (in->launch) launch(next, size, in);
}

/* ---- What the model promises ---- */

static void repair_kernel(const BlockMonitor *monitor, const BlockParams *params, BlockIn *in) {
  in->grid_x = MAX(in->grid_x, 1);
  in->grid_y = MIN(MAX(in->grid_y, 1), BLOCK_MAX_GRID / in->grid_x);
  in->grid_z = MIN(MAX(in->grid_z, 1), BLOCK_MAX_GRID / in->grid_x / in->grid_y);
  in->need_warps = MIN(MAX(in->need_warps, 1), params->sm_warps);
  in->need_registers = MIN(in->need_registers, params->sm_registers);
  in->need_shared = MIN(in->need_shared, params->sm_shared);
  in->need_barriers = MIN(in->need_barriers, BLOCK_MAX_BARRIERS);
  uint32_t on_one = block_monitor_fitting(params, (SmAmounts){0}, needs_of(monitor, in));
  in->launch_cooperative &= in->grid_x * in->grid_y * in->grid_z <= on_one * params->sms;
}

void block_monitor_repair(const BlockMonitor *monitor, const BlockParams *params, BlockIn *in) {
  in->launch &= monitor->is_sharing
                    ? !bits_has(monitor->in_flight, id_of(monitor, in->launch_kernel))
                    : !monitor->may_be_busy;
  if (in->launch) repair_kernel(monitor, params, in);
  unsigned id = id_of(monitor, in->done_kernel);
  for (unsigned word = 0; word < COUNT_OF(in->done.words); word++) {
    in->ready.words[word] |= monitor->still_ready.words[word];
    FOR_EACH_BIT(i, in->ready.words[word] & ~monitor->still_ready.words[word]) {
      if (monitor->used[64 * word + i].blocks >= monitor->barrier_capacity)
        in->ready.words[word] &= ~bit(i);
    }
    FOR_EACH_BIT(i, in->done.words[word]) {
      unsigned sm = 64 * word + i;
      const ResidentBlock *block = find_resident(monitor, sm, id, in->done_block[sm]);
      if (!block)
        in->done.words[word] &= ~bit(i);
      else if (monitor->reads & BLOCK_READS(done_block))
        in->done_block[sm] = block->number;
    }
  }
}

void block_monitor_describe(const BlockMonitor *monitor, const BlockParams *params, FILE *stream) {
  if (!monitor->launches) return;
  FOR_EACH_BIT(id, monitor->in_flight | bit(monitor->latest)) {
    const MonitoredKernel *kernel = &monitor->kernels[id];
    fputs("\n  ", stream);
    if (monitor->is_sharing) fprintf(stream, "kernel %u    priority: %u    ", id, kernel->priority);
    fprintf(stream, "grid: %ux%ux%u    not yet delivered: %u    an SM holds: %u", kernel->grid_x,
            kernel->grid_y, kernel->grid_z, kernel->undelivered,
            block_monitor_fitting(params, (SmAmounts){0}, kernel->needs));
  }
  fputs("\n  blocks on each SM:", stream);
  for (unsigned sm = 0; sm < params->sms; sm++) fprintf(stream, " %u", monitor->used[sm].blocks);
}
