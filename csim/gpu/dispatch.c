#include "csim/gpu/dispatch.h"

#include "base/alloc.h"
#include "base/bits.h"

#define FEEDBACK                                                                \
  (BLOCK_READS(sample) | BLOCK_READS(memory_stalls) | BLOCK_READS(idle_slots) | \
   BLOCK_READS(l1_hits) | BLOCK_READS(l1_misses))

void dispatch_attach(Dispatch *dispatch, Chip *chip, Sm *const *sms, Counters *counters,
                     BlockPort *port) {
  *dispatch =
      (Dispatch){.chip = chip,
                 .sms = sms,
                 .counters = counters,
                 .port = port,
                 .takes_one_kernel = !(port->reads & BLOCK_READS(launch_kernel)),
                 .reports = arena_take(chip->arena, chip->config.gpu_sms * sizeof(Reports))};
  for (unsigned sm = 0; sm < chip->config.gpu_sms; sm++) sm_mask_set(&dispatch->all, sm, true);
}

void dispatch_start_running(Dispatch *dispatch, uint64_t now) {
  bool samples = dispatch->port->reads & FEEDBACK;
  dispatch->in = (BlockIn){0};
  dispatch->next_sample = samples ? now + BLOCK_SAMPLE_CYCLES : NEVER;
  for (unsigned sm = 0; samples && sm < dispatch->chip->config.gpu_sms; sm++)
    sm_feedback(dispatch->sms[sm], now); /* the first period starts here */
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
  dispatch->unfinished[seat] = dispatch->unreported[seat] =
      (uint32_t)dim3_count(kernel->launch->grid);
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
  dispatch->due = 0;
}

static void expect_change(Dispatch *dispatch, uint64_t cycle) {
  dispatch->next_change = MIN(dispatch->next_change, cycle);
  dispatch->due = MIN(dispatch->due, cycle);
}

static void expect_report(Dispatch *dispatch, unsigned sm) {
  const Reports *reports = &dispatch->reports[sm];
  bool has_one = reports->reported != reports->finished;
  sm_mask_set(&dispatch->ending, sm, has_one);
  dispatch->reports_at[sm] = reports->blocks[reports->reported % WARP_MAX_BLOCKS].due;
  if (has_one) expect_change(dispatch, dispatch->reports_at[sm]);
}

void dispatch_note_finished(Dispatch *dispatch, unsigned seat, const BlockRun *block) {
  Reports *reports = &dispatch->reports[block->sm];
  unsigned place = reports->finished++ % WARP_MAX_BLOCKS;
  reports->blocks[place].due = block->end + dispatch->chip->config.sm_turnaround_cycles;
  reports->blocks[place].number = (uint32_t)block->number;
  reports->blocks[place].seat = (uint8_t)seat;
  dispatch->unfinished[seat]--;
  expect_report(dispatch, block->sm);
}

bool dispatch_nears_an_end(const Dispatch *dispatch) {
  FOR_EACH_BIT(seat, dispatch->in_flight)
    if (!dispatch->unfinished[seat]) return true;
  return dispatch->last_seat;
}

static void follow_sms(Dispatch *dispatch, uint64_t now) {
  uint64_t next = NEVER;
  FOR_EACH_SM_IN(sm, &dispatch->setting_up) {
    if (dispatch->accepts_at[sm] <= now)
      sm_mask_set(&dispatch->setting_up, sm, false);
    else
      next = MIN(next, dispatch->accepts_at[sm]);
  }
  FOR_EACH_SM_IN(sm, &dispatch->ending) {
    if (dispatch->reports_at[sm] <= now)
      sm_mask_set(&dispatch->finished, sm, true);
    else
      next = MIN(next, dispatch->reports_at[sm]);
  }
  dispatch->next_change = next;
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

/* With parts, the kernel's reads behind the caches' back need no gathering: no L1 owns a word. */
static Launch *launch_for_an_sm(const ChipKernel *kernel) {
  if (!kernel->has_parts) return kernel->launch;
  Launch *part = launch_add_part(kernel->launch);
  part->gather = NULL;
  return part;
}

static Delivery take_block(Dispatch *dispatch, uint64_t now) {
  const BlockOut *out = &dispatch->out;
  unsigned seat = dispatch->takes_one_kernel ? bits_first(dispatch->in_flight) : out->kernel + 1;
  ChipKernel *kernel = &dispatch->chip->kernels[seat];
  Dim3 grid = kernel->launch->grid;
  Delivery delivery = {.cycle = now,
                       .number = ((uint64_t)out->z * grid.y + out->y) * grid.x + out->x,
                       .sm = (uint8_t)out->sm,
                       .seat = (uint8_t)seat,
                       .stolen = out->stolen};
  if (!sm_mask_has(&kernel->sms, out->sm)) {
    kernel->first_block = MIN(kernel->first_block, now);
    sm_mask_set(&kernel->sms, out->sm, true);
    delivery.launch = launch_for_an_sm(kernel);
  }
  sm_mask_set(&dispatch->setting_up, out->sm, true);
  dispatch->accepts_at[out->sm] = now + kernel->occupancy.warps + 1;
  expect_change(dispatch, dispatch->accepts_at[out->sm]);
  count_blocks(dispatch, seat, out->sm, +1);
  dispatch->counters[seat].blocks++;
  dispatch->counters[seat].steals += out->stolen;
  return delivery;
}

/* A cycle's finished blocks are of one kernel: that of the lowest SM with one to report. Returns
 * its seat, or 0. */
static unsigned report_blocks(Dispatch *dispatch) {
  BlockIn *in = &dispatch->in;
  unsigned seat = 0;
  in->done = (SmMask){0};
  FOR_EACH_SM_IN(sm, &dispatch->finished) {
    Reports *reports = &dispatch->reports[sm];
    unsigned place = reports->reported % WARP_MAX_BLOCKS;
    if (seat && reports->blocks[place].seat != seat) continue;
    seat = reports->blocks[place].seat;
    sm_mask_set(&in->done, sm, true);
    in->done_block[sm] = reports->blocks[place].number;
    in->done_kernel = dispatch->chip->kernels[seat].id;
    dispatch->unreported[seat]--;
    count_blocks(dispatch, seat, sm, -1);
    reports->reported++;
    sm_mask_set(&dispatch->finished, sm, false);
    expect_report(dispatch, sm);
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

bool dispatch_cycle(Dispatch *dispatch, uint64_t now, DispatchResult *result) {
  BlockIn *in = &dispatch->in;
  BlockOut *out = &dispatch->out;
  if (dispatch->next_change <= now) follow_sms(dispatch, now);
  for (size_t word = 0; word < COUNT_OF(in->ready.words); word++)
    in->ready.words[word] = dispatch->all.words[word] & ~dispatch->setting_up.words[word] &
                            ~dispatch->out_of_barriers.words[word];
  unsigned reported = report_blocks(dispatch);
  if (now == dispatch->next_sample) sample(dispatch, now);
  if (!dispatch->port->step(dispatch->port, in, out)) return false;

  bool is_busy = !out->quiet || !dispatch->chip->config.sim_skip || out->valid || in->launch ||
                 in->sample || reported;
  dispatch->due = is_busy ? now + 1 : MIN(dispatch->next_change, dispatch->next_sample);
  in->launch = in->sample = false;
  result->delivery = out->valid ? take_block(dispatch, now) : (Delivery){0};
  result->finished = finished_seats(dispatch, reported);
  return true;
}
