#include "csim/gpu/dispatch.h"

#include "base/alloc.h"
#include "base/bits.h"

#define FEEDBACK                                                                \
  (BLOCK_READS(sample) | BLOCK_READS(memory_stalls) | BLOCK_READS(idle_slots) | \
   BLOCK_READS(l1_hits) | BLOCK_READS(l1_misses))

void dispatch_attach(Dispatch *dispatch, Chip *chip, Sm *const *sms, BlockPort *port) {
  *dispatch = (Dispatch){.chip = chip, .sms = sms, .port = port, .takes_one_kernel = true};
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

bool dispatch_is_open(const Dispatch *dispatch) { return !dispatch->seat; }

void dispatch_launch(Dispatch *dispatch, unsigned seat, uint8_t priority) {
  (void)priority;
  const ChipKernel *kernel = &dispatch->chip->kernels[seat];
  BlockIn *in = &dispatch->in;
  dispatch->seat = seat;
  in->launch = true;
  in->grid_x = kernel->launch->grid.x;
  in->grid_y = kernel->launch->grid.y;
  in->grid_z = kernel->launch->grid.z;
  in->need_warps = kernel->occupancy.warps;
  in->need_registers = kernel->occupancy.registers;
  in->need_shared = kernel->occupancy.shared_bytes;
  in->need_barriers = kernel->barriers;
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

static void count_blocks(Dispatch *dispatch, unsigned sm, int change) {
  const Chip *chip = dispatch->chip;
  unsigned blocks = dispatch->blocks_on[sm] = (uint8_t)(dispatch->blocks_on[sm] + change);
  sm_mask_set(&dispatch->out_of_barriers, sm,
              (blocks + 1) * chip->kernels[dispatch->seat].barriers >
                  warp_barrier_count(chip->config.sm_blocks));
}

static void deliver_block(Dispatch *dispatch, uint64_t now) {
  Chip *chip = dispatch->chip;
  const BlockOut *out = &dispatch->out;
  unsigned seat = dispatch->seat;
  ChipKernel *kernel = &chip->kernels[seat];
  Dim3 grid = kernel->launch->grid;
  kernel->first_block = MIN(kernel->first_block, now);
  uint64_t number = ((uint64_t)out->z * grid.y + out->y) * grid.x + out->x;
  sm_mask_set(&chip->accepting, out->sm, false);
  count_blocks(dispatch, out->sm, +1);
  sm_take_block(dispatch->sms[out->sm], seat, number, out->stolen, now);
  chip->counters[seat].blocks++;
  chip->counters[seat].steals += out->stolen;
}

bool dispatch_cycle(Dispatch *dispatch, uint64_t now, uint64_t *finished) {
  Chip *chip = dispatch->chip;
  BlockIn *in = &dispatch->in;
  BlockOut *out = &dispatch->out;
  in->done = chip->finished;
  for (unsigned word = 0; 64 * word < chip->config.gpu_sms; word++) {
    in->ready.words[word] = chip->accepting.words[word] & ~dispatch->out_of_barriers.words[word];
    FOR_EACH_BIT(i, in->done.words[word]) {
      unsigned sm = 64 * word + i;
      in->done_block[sm] = sm_report_block(dispatch->sms[sm]).number;
      count_blocks(dispatch, sm, -1);
    }
  }
  if (now == dispatch->next_sample) sample(dispatch, now);
  if (!dispatch->port->step(dispatch->port, in, out)) return false;

  out->idle &= !in->launch;
  chip->is_dispatch_due = !out->quiet || !chip->config.sim_skip || out->valid || in->launch ||
                          in->sample || sm_mask_any(&in->done);
  in->launch = in->sample = false;
  if (out->valid) deliver_block(dispatch, now);
  if (out->idle) {
    *finished = bit(dispatch->seat);
    dispatch->seat = 0;
  }
  return true;
}
