#include "csim/gpu/dispatch.h"

#include "base/alloc.h"
#include "base/bits.h"

#define FEEDBACK                                                                \
  (BLOCK_READS(sample) | BLOCK_READS(memory_stalls) | BLOCK_READS(idle_slots) | \
   BLOCK_READS(l1_hits) | BLOCK_READS(l1_misses))

void dispatch_launch(Dispatch *dispatch, uint64_t now) {
  Chip *chip = dispatch->chip;
  Dim3 grid = chip->launch->grid;
  dispatch->in = (BlockIn){.launch = true,
                           .grid_x = grid.x,
                           .grid_y = grid.y,
                           .grid_z = grid.z,
                           .need_warps = chip->occupancy.warps,
                           .need_registers = chip->occupancy.registers,
                           .need_shared = chip->occupancy.shared_bytes,
                           .need_barriers = chip->barriers};
  bool samples = dispatch->port->reads & FEEDBACK;
  dispatch->next_sample = samples ? now + BLOCK_SAMPLE_CYCLES : NEVER;
  for (unsigned sm = 0; sm < chip->config.gpu_sms; sm++) {
    sm_mask_set(&chip->accepting, sm, true);
    if (samples) sm_feedback(dispatch->sms[sm], now); /* the first period starts here */
  }
  chip->is_dispatch_due = true;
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
              (blocks + 1) * chip->barriers > warp_barrier_count(chip->config.sm_blocks));
}

static void deliver_block(Dispatch *dispatch, uint64_t now) {
  Chip *chip = dispatch->chip;
  const BlockOut *out = &dispatch->out;
  Dim3 grid = chip->launch->grid;
  uint64_t number = ((uint64_t)out->z * grid.y + out->y) * grid.x + out->x;
  sm_mask_set(&chip->accepting, out->sm, false);
  count_blocks(dispatch, out->sm, +1);
  sm_take_block(dispatch->sms[out->sm], number, out->stolen, now);
  chip->counters.blocks++;
  chip->counters.steals += out->stolen;
}

bool dispatch_cycle(Dispatch *dispatch, uint64_t now) {
  Chip *chip = dispatch->chip;
  BlockIn *in = &dispatch->in;
  BlockOut *out = &dispatch->out;
  in->done = chip->finished;
  for (unsigned word = 0; 64 * word < chip->config.gpu_sms; word++) {
    in->ready.words[word] = chip->accepting.words[word] & ~dispatch->out_of_barriers.words[word];
    FOR_EACH_BIT(i, in->done.words[word]) {
      unsigned sm = 64 * word + i;
      in->done_block[sm] = sm_report_block(dispatch->sms[sm]);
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
  return true;
}
