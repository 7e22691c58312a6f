#include "csim/gpu/dispatch.h"

#include "base/alloc.h"
#include "base/bits.h"

#define FEEDBACK                                                                \
  (BLOCK_READS(sample) | BLOCK_READS(memory_stalls) | BLOCK_READS(idle_slots) | \
   BLOCK_READS(l1_hits) | BLOCK_READS(l1_misses))

void dispatch_attach(Dispatch *dispatch, Chip *chip, Sm *const *sms, BlockPort *port) {
  *dispatch = (Dispatch){.chip = chip,
                         .sms = sms,
                         .port = port,
                         .takes_one_kernel = !(port->reads & BLOCK_READS(launch_kernel))};
}

void dispatch_start_running(Dispatch *dispatch, uint64_t now) {
  Chip *chip = dispatch->chip;
  bool samples = dispatch->port->reads & FEEDBACK;
  dispatch->in = (BlockIn){0};
  dispatch->next_sample = samples ? now + BLOCK_SAMPLE_CYCLES : NEVER;
  for (unsigned sm = 0; sm < chip->config.gpu_sms; sm++) {
    sm_mask_set(&chip->accepting, sm, true);
    if (samples) sm_feedback(dispatch->sms[sm], now); /* the first period starts here */
  }
}

_Static_assert(CHIP_SEATS == BLOCK_MAX_KERNELS + 1,
               "each seat but the first has an id at the port");

bool dispatch_is_open(const Dispatch *dispatch) {
  return !dispatch->last_seat && !(dispatch->takes_one_kernel && dispatch->in_flight);
}

void dispatch_launch(Dispatch *dispatch, unsigned seat, const KernelRun *run) {
  ChipKernel *kernel = &dispatch->chip->kernels[seat];
  BlockIn *in = &dispatch->in;
  dispatch->in_flight |= bit(seat);
  dispatch->unreported[seat] = (uint32_t)dim3_count(kernel->launch->grid);
  in->launch = true;
  in->grid_x = kernel->launch->grid.x;
  in->grid_y = kernel->launch->grid.y;
  in->grid_z = kernel->launch->grid.z;
  in->need_warps = kernel->occupancy.warps;
  in->need_registers = kernel->occupancy.registers;
  in->need_shared = kernel->occupancy.shared_bytes;
  in->need_barriers = kernel->barriers;
  in->launch_kernel = kernel->id = (uint8_t)(dispatch->takes_one_kernel ? 0 : seat - 1);
  in->launch_priority = kernel->priority = run->priority;
  in->launch_stream = run->stream;
  in->launch_cooperative = run->is_cooperative;
  dispatch->chip->is_dispatch_due = true;
}

static uint8_t saturate(uint64_t count) { return (uint8_t)MIN(count, UINT8_MAX); }

static void sample(Dispatch *dispatch, uint64_t now) {
  const GpuConfig *config = &dispatch->chip->config;
  BlockIn *in = &dispatch->in;
  in->sample = true;
  dispatch->next_sample += BLOCK_SAMPLE_CYCLES;
  for (unsigned sm = 0; sm < config->gpu_sms; sm++) {
    SmFeedback period = sm_feedback(dispatch->sms[sm], now);
    in->memory_stalls[sm] = saturate(period.memory_slots / config->sm_slots);
    in->idle_slots[sm] = saturate(period.idle_slots / config->sm_slots);
    in->l1_hits[sm] = saturate(period.load_hits);
    in->l1_misses[sm] = saturate(period.load_lines - period.load_hits);
  }
}

static void count_blocks(Dispatch *dispatch, unsigned seat, unsigned sm, int change) {
  if (!dispatch->takes_one_kernel) return;
  const Chip *chip = dispatch->chip;
  unsigned blocks = dispatch->blocks_on[sm] = (uint8_t)(dispatch->blocks_on[sm] + change);
  sm_mask_set(
      &dispatch->out_of_barriers, sm,
      (blocks + 1) * chip->kernels[seat].barriers > warp_barrier_count(chip->config.sm_blocks));
}

static void deliver_block(Dispatch *dispatch, uint64_t now) {
  Chip *chip = dispatch->chip;
  const BlockOut *out = &dispatch->out;
  unsigned seat = dispatch->takes_one_kernel ? bits_first(dispatch->in_flight) : out->kernel + 1;
  ChipKernel *kernel = &chip->kernels[seat];
  Dim3 grid = kernel->launch->grid;
  uint64_t number = ((uint64_t)out->z * grid.y + out->y) * grid.x + out->x;
  kernel->first_block = MIN(kernel->first_block, now);
  sm_mask_set(&chip->accepting, out->sm, false);
  count_blocks(dispatch, seat, out->sm, +1);
  sm_take_block(dispatch->sms[out->sm], seat, number, out->stolen, now);
  chip->counters[seat].blocks++;
  chip->counters[seat].steals += out->stolen;
}

/* A cycle's finished blocks are of one kernel: that of the lowest SM with one to report. Returns
 * its seat, or 0. */
static unsigned report_blocks(Dispatch *dispatch) {
  const Chip *chip = dispatch->chip;
  BlockIn *in = &dispatch->in;
  unsigned seat = 0;
  in->done = (SmMask){0};
  for (unsigned word = 0; 64 * word < chip->config.gpu_sms; word++)
    FOR_EACH_BIT(i, chip->finished.words[word]) {
      unsigned sm = 64 * word + i, owner = sm_next_report(dispatch->sms[sm])->seat;
      if (seat && owner != seat) continue;
      seat = owner;
      sm_mask_set(&in->done, sm, true);
      in->done_block[sm] = sm_report_block(dispatch->sms[sm]);
      in->done_kernel = chip->kernels[seat].id;
      dispatch->unreported[seat]--;
      count_blocks(dispatch, seat, sm, -1);
    }
  return seat;
}

/* A kernel finishes with its last block's report; but the last in flight, when the dispatcher says
 * that it is idle. */
static uint64_t finished_seats(Dispatch *dispatch, unsigned reported) {
  if (reported && !dispatch->unreported[reported]) {
    dispatch->in_flight &= ~bit(reported);
    if (dispatch->in_flight) return bit(reported);
    dispatch->last_seat = reported;
  }
  if (!dispatch->last_seat || !dispatch->out.idle) return 0;
  uint64_t seats = bit(dispatch->last_seat);
  dispatch->last_seat = 0;
  return seats;
}

bool dispatch_cycle(Dispatch *dispatch, uint64_t now, uint64_t *finished) {
  Chip *chip = dispatch->chip;
  BlockIn *in = &dispatch->in;
  BlockOut *out = &dispatch->out;
  for (unsigned word = 0; 64 * word < chip->config.gpu_sms; word++)
    in->ready.words[word] = chip->accepting.words[word] & ~dispatch->out_of_barriers.words[word];
  unsigned reported = report_blocks(dispatch);
  if (now == dispatch->next_sample) sample(dispatch, now);
  if (!dispatch->port->step(dispatch->port, in, out)) return false;

  chip->is_dispatch_due =
      !out->quiet || !chip->config.sim_skip || out->valid || in->launch || in->sample || reported;
  in->launch = in->sample = false;
  if (out->valid) deliver_block(dispatch, now);
  *finished = finished_seats(dispatch, reported);
  return true;
}
