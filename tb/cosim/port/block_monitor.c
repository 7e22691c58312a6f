#include "base/alloc.h"
#include "base/bits.h"
#include "tb/cosim/port/monitor.h"

void block_monitor_start(BlockMonitor *monitor, const BlockParams *params, InputSet reads) {
  monitor->reads = reads;
  monitor->barrier_capacity = UINT32_MAX;
  if (reads & BLOCK_READS(done_block))
    monitor->numbers = xcalloc(params->sms, sizeof *monitor->numbers);
}

void block_monitor_free(BlockMonitor *monitor) {
  free(monitor->delivered);
  free(monitor->numbers);
}

/* ---- What every dispatcher must obey ---- */

static uint64_t block_number(const BlockMonitor *monitor, const BlockOut *out) {
  return ((uint64_t)out->z * monitor->kernel.grid_y + out->y) * monitor->kernel.grid_x + out->x;
}

static const char *check_delivery(const BlockMonitor *monitor, const BlockParams *params,
                                  const BlockIn *in, const BlockOut *out) {
  if (out->sm >= params->sms) return "a block goes to an SM that does not exist";
  if (!sm_mask_has(&in->ready, out->sm)) return "a block goes to an SM that is not ready";
  if (!monitor->undelivered) return "a block is delivered when none is left";
  if (out->x >= monitor->kernel.grid_x || out->y >= monitor->kernel.grid_y ||
      out->z >= monitor->kernel.grid_z)
    return "a block is delivered that is outside the grid";
  uint64_t number = block_number(monitor, out);
  if (bits_has(monitor->delivered[number / 64], number % 64)) return "a block is delivered twice";
  if (monitor->resident[out->sm] >= monitor->sm_capacity) return "an SM is overfilled";
  return out->quiet ? "quiet_o is high in a cycle that delivers a block" : NULL;
}

const char *block_monitor_check(const BlockMonitor *monitor, const BlockParams *params,
                                const BlockIn *in, const BlockOut *out) {
  if (out->idle && monitor->undelivered) return "idle_o is high, yet a block was never delivered";
  if (out->idle && monitor->residents) return "idle_o is high while a block still runs";
  if (!out->idle && !monitor->may_be_busy) return "idle_o is low with no kernel launched";
  if (monitor->stalled > MONITOR_PATIENCE)
    return monitor->undelivered ? "a block is lost: every SM has long been empty and ready"
                                : "the last block finished long ago, yet idle_o is low";
  if (out->valid) return check_delivery(monitor, params, in, out);
  if (out->sm || out->x || out->y || out->z || out->stolen)
    return "a block's outputs are not zero while valid_o is low";
  return NULL;
}

/* ---- Following the state ---- */

static bool all_ready(const BlockParams *params, const BlockIn *in) {
  unsigned ready = 0;
  for (unsigned word = 0; word < COUNT_OF(in->ready.words); word++)
    ready += bits_count(in->ready.words[word]);
  return ready == params->sms;
}

static uint32_t times_in(uint32_t capacity, uint32_t need) {
  return need ? capacity / need : UINT32_MAX;
}

static void launch(BlockMonitor *monitor, const BlockParams *params, const BlockIn *in) {
  monitor->kernel = (typeof(monitor->kernel)){in->grid_x, in->grid_y, in->grid_z};
  if (monitor->reads & BLOCK_READS(need_barriers))
    monitor->barrier_capacity = times_in(warp_barrier_count(params->sm_blocks), in->need_barriers);
  monitor->undelivered = in->grid_x * in->grid_y * in->grid_z;
  free(monitor->delivered);
  monitor->delivered = xcalloc(monitor->undelivered / 64 + 1, sizeof(uint64_t));
  monitor->sm_capacity = MIN(MIN(params->sm_blocks, times_in(params->sm_warps, in->need_warps)),
                             MIN(times_in(params->sm_registers, in->need_registers),
                                 times_in(params->sm_shared, in->need_shared)));
  monitor->may_be_busy = true;
}

static void deliver(BlockMonitor *monitor, const BlockOut *out) {
  uint64_t number = block_number(monitor, out);
  monitor->delivered[number / 64] |= bit(number % 64);
  monitor->undelivered--;
  if (monitor->numbers) monitor->numbers[out->sm][monitor->resident[out->sm]] = (uint32_t)number;
  monitor->resident[out->sm]++;
  monitor->residents++;
  sm_mask_set(&monitor->still_ready, out->sm, false);
}

/* Where a block is in the list of an SM's residents, or else some place in it. */
static unsigned place_of(const BlockMonitor *monitor, unsigned sm, uint32_t number) {
  for (unsigned place = 0; place < monitor->resident[sm]; place++)
    if (monitor->numbers[sm][place] == number) return place;
  return number % MAX(monitor->resident[sm], 1u);
}

static void finish(BlockMonitor *monitor, unsigned sm, const BlockIn *in) {
  if (monitor->numbers)
    monitor->numbers[sm][place_of(monitor, sm, in->done_block[sm])] =
        monitor->numbers[sm][monitor->resident[sm] - 1];
  monitor->resident[sm]--;
  monitor->residents--;
}

void block_monitor_clock(BlockMonitor *monitor, const BlockParams *params, const BlockIn *in,
                         const BlockOut *out) {
  bool stalled = !out->idle && !out->valid && !monitor->residents && all_ready(params, in);
  monitor->stalled = stalled ? monitor->stalled + 1 : 0;
  monitor->still_ready = in->ready;
  if (out->valid) deliver(monitor, out);
  for (unsigned word = 0; word < COUNT_OF(in->done.words); word++)
    FOR_EACH_BIT(sm, in->done.words[word]) finish(monitor, 64 * word + sm, in);
  if (out->idle) monitor->may_be_busy = false;
  if (in->launch) launch(monitor, params, in);
}

/* ---- What the model promises ---- */

static void repair_kernel(const BlockParams *params, BlockIn *in) {
  in->grid_x = MAX(in->grid_x, 1);
  in->grid_y = MIN(MAX(in->grid_y, 1), BLOCK_MAX_GRID / in->grid_x);
  in->grid_z = MIN(MAX(in->grid_z, 1), BLOCK_MAX_GRID / in->grid_x / in->grid_y);
  in->need_warps = MIN(MAX(in->need_warps, 1), params->sm_warps);
  in->need_registers = MIN(in->need_registers, params->sm_registers);
  in->need_shared = MIN(in->need_shared, params->sm_shared);
  in->need_barriers = MIN(in->need_barriers, BLOCK_MAX_BARRIERS);
}

void block_monitor_repair(const BlockMonitor *monitor, const BlockParams *params, BlockIn *in) {
  in->launch &= !monitor->may_be_busy;
  if (in->launch) repair_kernel(params, in);
  for (unsigned word = 0; word < COUNT_OF(in->done.words); word++) {
    in->ready.words[word] |= monitor->still_ready.words[word];
    FOR_EACH_BIT(i, in->ready.words[word] & ~monitor->still_ready.words[word]) {
      if (monitor->resident[64 * word + i] >= monitor->barrier_capacity)
        in->ready.words[word] &= ~bit(i);
    }
    FOR_EACH_BIT(i, in->done.words[word]) {
      unsigned sm = 64 * word + i;
      if (!monitor->resident[sm])
        in->done.words[word] &= ~bit(i);
      else if (monitor->numbers)
        in->done_block[sm] = monitor->numbers[sm][place_of(monitor, sm, in->done_block[sm])];
    }
  }
}

void block_monitor_describe(const BlockMonitor *monitor, const BlockParams *params, FILE *stream) {
  if (!monitor->delivered) return;
  fprintf(stream, "\n  grid: %ux%ux%u    not yet delivered: %u    an SM holds: %u",
          monitor->kernel.grid_x, monitor->kernel.grid_y, monitor->kernel.grid_z,
          monitor->undelivered, monitor->sm_capacity);
  fputs("\n  blocks on each SM:", stream);
  for (unsigned sm = 0; sm < params->sms; sm++) fprintf(stream, " %u", monitor->resident[sm]);
}
