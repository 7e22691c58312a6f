#include "base/alloc.h"
#include "base/bits.h"
#include "tb/cosim/port/monitor.h"
#include "tb/cosim/port/rule_words.h"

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
  return ((uint64_t)out->z * monitor->grid_y + out->y) * monitor->grid_x + out->x;
}

static bool was_delivered(const BlockMonitor *monitor, uint64_t number) {
  return bits_has(monitor->delivered[number / 64], number % 64);
}

static unsigned count_sms(const SmMask *sms) {
  unsigned count = 0;
  for (unsigned word = 0; word < COUNT_OF(sms->words); word++)
    count += bits_count(sms->words[word]);
  return count;
}

/* The facts of the rules. Each is read only once the rules before it have made that safe. */
#define unknown false
#define watched true
#define repeated was_delivered(was, block_number(was, out))
#define left (was->undelivered != 0)
#define sm_ready sm_mask_has(&in->ready, out->sm)
#define on_sm ((unsigned)was->resident[out->sm])
#define running (was->residents != 0)
#define all_ready (count_sms(&in->ready) == size->sms)

const char *block_monitor_check(const BlockMonitor *was, const BlockParams *size, const BlockIn *in,
                                const BlockOut *out, bool drifted) {
#define RULES "tb/checkers/block_rules.def"
#define ON_TERM DEFINE_TERM
#define ON_RULE RETURN_IF_BROKEN
#include "tb/checkers/rules.def"
  return NULL;
}

static void take_steps(BlockMonitor *next, const BlockParams *size, const BlockIn *in,
                       const BlockOut *out) {
  const BlockMonitor *was = next; /* terms read it before any step */
#define RULES "tb/checkers/block_rules.def"
#define ON_TERM DEFINE_TERM
#include "tb/checkers/rules.def"
#define RULES "tb/checkers/block_rules.def"
#define ON_STEP TAKE_STEP
#include "tb/checkers/rules.def"
}

/* ---- Following the blocks ---- */

static uint32_t times_in(uint32_t capacity, uint32_t need) {
  return need ? capacity / need : UINT32_MAX;
}

static void launch(BlockMonitor *monitor, const BlockParams *params, const BlockIn *in) {
  if (monitor->reads & BLOCK_READS(need_barriers) && !monitor->counts_barriers)
    monitor->barrier_capacity = times_in(warp_barrier_count(params->sm_blocks), in->need_barriers);
  monitor->undelivered = in->grid_x * in->grid_y * in->grid_z;
  free(monitor->delivered);
  monitor->delivered = xcalloc(monitor->undelivered / 64 + 1, sizeof(uint64_t));
  monitor->sm_capacity = MIN(MIN(params->sm_blocks, times_in(params->sm_warps, in->need_warps)),
                             MIN(times_in(params->sm_registers, in->need_registers),
                                 times_in(params->sm_shared, in->need_shared)));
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

void block_monitor_clock(BlockMonitor *next, const BlockParams *size, const BlockIn *in,
                         const BlockOut *out) {
  take_steps(next, size, in, out);
  next->still_ready = in->ready;
  if (out->valid) deliver(next, out);
  for (unsigned word = 0; word < COUNT_OF(in->done.words); word++)
    FOR_EACH_BIT(sm, in->done.words[word]) finish(next, 64 * word + sm, in);
  if (in->launch) launch(next, size, in);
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
  fprintf(stream, "\n  grid: %ux%ux%u    not yet delivered: %u    an SM holds: %u", monitor->grid_x,
          monitor->grid_y, monitor->grid_z, monitor->undelivered, monitor->sm_capacity);
  fputs("\n  blocks on each SM:", stream);
  for (unsigned sm = 0; sm < params->sms; sm++) fprintf(stream, " %u", monitor->resident[sm]);
}
