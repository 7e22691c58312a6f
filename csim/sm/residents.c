/* The blocks and warps that live on an SM: their start and end, and the events by which the warp
 * scheduler learns of launches, barrier arrivals and exits, one of each kind a cycle. */
#include <string.h>

#include "csim/sm/scoreboard.h"
#include "csim/sm/sm.h"

static void free_storage(SmBlock *block) {
  block_destroy(block->exec);
  free(block->scoreboards);
  block->exec = NULL;
  block->scoreboards = NULL;
}

void residents_forget(Sm *sm, unsigned seat) {
  if (!sm_mask_has(&sm->chip->kernels[seat].sms, sm->index)) return;
  for (SmBlock *block = sm->blocks; block < sm->blocks + WARP_MAX_BLOCKS; block++)
    if (block->seat == seat) free_storage(block);
}

static uint64_t lowest_bits(uint64_t mask, unsigned count) {
  uint64_t rest = mask;
  while (count--) rest &= rest - 1;
  return mask & ~rest;
}

static bool holds_another_kernel(const Sm *sm, unsigned seat) {
  FOR_EACH_BIT(index, sm->taken_blocks)
    if (sm->blocks[index].seat != seat) return true;
  return false;
}

void sm_take_block(Sm *sm, unsigned seat, uint64_t number, bool stolen, uint64_t now) {
  ChipKernel *kernel = &sm->chip->kernels[seat];
  if (sm->account.payer != seat || sm->account.is_shared) {
    account_settle(sm, now);
    sm->account.payer = (uint8_t)seat;
    sm->account.is_shared = holds_another_kernel(sm, seat);
  }
  unsigned index = bits_first(~sm->taken_blocks);
  size_t slots = kernel->launch->kernel->slot_count;
  SmBlock *block = &sm->blocks[index];
  if (block->seat != seat) free_storage(block);
  Block *exec = block->exec ? block->exec : block_create(kernel->launch);
  size_t bytes = exec->warp_count * slots * sizeof *block->scoreboards;
  block_start(exec, number, sm->index);
  *block =
      (SmBlock){.exec = exec,
                .scoreboards = memset(block->exec ? block->scoreboards : xmalloc(bytes), 0, bytes),
                .run = {sm->index, number, stolen, now, 0, kernel->launch->number},
                .barriers = lowest_bits(~sm->taken_barriers, kernel->barriers),
                .seat = (uint8_t)seat,
                .unfinished = exec->warp_count,
                .phase_start = now};

  for (unsigned i = 0; i < exec->warp_count; i++) {
    unsigned w = bits_first(~(sm->taken_warps | block->warps));
    block->warps |= bit(w);
    sm->warps[w] = (SmWarp){.exec = &exec->warps[i],
                            .written_at = block->scoreboards + i * slots,
                            .pc = exec->warps[i].pc,
                            .block = (uint8_t)index,
                            .slot = (uint8_t)(w % sm->slots),
                            .seat = (uint8_t)seat,
                            .kind = sm->warps[w].kind};
  }
  sm->taken_blocks |= bit(index);
  sm->taken_warps |= block->warps;
  sm->taken_barriers |= block->barriers;
  sm->launching = block->warps;
  sm_mask_set(&kernel->sms, sm->index, true);
  chip_wake(sm->chip, sm->index, now);
}

uint64_t residents_free_blocks(Sm *sm) {
  for (; sm->freed_count != sm->finished_count; sm->freed_count++) {
    uint64_t due = sm->finished[sm->freed_count % WARP_MAX_BLOCKS].free_at;
    if (due > sm->horizon) return due;
    sm_mask_set(&sm->chip->finished, sm->index, true);
    sm->chip->is_dispatch_due = true;
  }
  return NEVER;
}

void block_work_done(Sm *sm, SmBlock *block) {
  if (--block->unfinished) return;
  Chip *chip = sm->chip;
  sm->taken_blocks &= ~bit((unsigned)(block - sm->blocks));
  sm->taken_warps &= ~block->warps;
  sm->taken_barriers &= ~block->barriers;
  sm->finished[sm->finished_count++ % WARP_MAX_BLOCKS] = (FinishedBlock){
      (uint32_t)block->run.number, block->seat, sm->horizon + chip->config.sm_turnaround_cycles};
  residents_free_blocks(sm);
  block->run.end = sm->horizon;
  if (chip->observer && chip->observer->block_finished)
    chip->observer->block_finished(chip->observer->context, &block->run);
}

const FinishedBlock *sm_next_report(const Sm *sm) {
  return &sm->finished[sm->reported_count % WARP_MAX_BLOCKS];
}

uint32_t sm_report_block(Sm *sm) {
  uint32_t number = sm->finished[sm->reported_count++ % WARP_MAX_BLOCKS].number;
  sm_mask_set(&sm->chip->finished, sm->index, sm->reported_count != sm->freed_count);
  return number;
}

static void raise_launch(Sm *sm) {
  WarpIn *in = &sm->in;
  unsigned w = bits_first(sm->launching), block = sm->warps[w].block;
  bool is_first = sm->launching == sm->blocks[block].warps;
  sm->launching &= ~bit(w);
  in->launch = true;
  in->launch_last = !sm->launching;
  in->launch_warp = (uint8_t)w;
  in->launch_block = (uint8_t)block;
  in->launch_kernel = kernel_of(sm, w)->id;
  in->launch_priority = kernel_of(sm, w)->priority;
  in->launch_barriers = is_first ? sm->blocks[block].barriers : 0;
}

static void raise_exit_or_arrival(Sm *sm) {
  WarpIn *in = &sm->in;
  unsigned w = bits_first(sm->events);
  const SmWarp *warp = &sm->warps[w];
  in->event_warp = (uint8_t)w;
  in->event_block = warp->block;
  in->exit = !warp->exec->live;
  in->arrive = !in->exit;
  if (in->exit) return;
  const Arrival *arrival = &warp->exec->arrival;
  in->arrive_waits = arrival->waits;
  uint64_t owned = sm->blocks[warp->block].barriers;
  in->arrive_barrier = (uint8_t)bits_first(owned & ~lowest_bits(owned, arrival->barrier));
  in->arrive_warps = (uint8_t)arrival->warps;
}

void residents_raise_events(Sm *sm) {
  sm->has_events = true;
  if (sm->launching) raise_launch(sm);
  if (sm->events) raise_exit_or_arrival(sm);
}

void residents_retire_events(Sm *sm) {
  WarpIn *in = &sm->in;
  if (in->launch) {
    sm->live |= bit(in->launch_warp);
    fetch_start(sm, in->launch_warp);
    if (in->launch_last) sm_mask_set(&sm->chip->accepting, sm->index, true);
    sm->chip->is_dispatch_due |= in->launch_last;
  }
  WarpMask warp = bit(in->event_warp);
  if (in->exit || in->arrive) sm->events &= ~warp;
  if (in->arrive) scoreboard_unpark(sm, in->event_warp);
  if (in->exit) {
    sm->parked &= ~warp;
    in->long_wait &= ~warp;
    block_work_done(sm, &sm->blocks[in->event_block]);
  }
  in->launch = in->exit = in->arrive = in->miss = in->evict = in->load_done = false;
  in->kernel_start = in->kernel_end = false;
  in->branched = in->taken = in->diverged = 0;
  sm->has_events = false;
}

/* Warp-phase divergence: the share of a phase that its warps spend waiting for the last of them. */
static void count_phase(Sm *sm, SmBlock *block, WarpMask warps, uint64_t now) {
  uint64_t sum = 0, longest = 1, count = bits_count(warps);
  FOR_EACH_BIT(w, warps) {
    uint64_t arrival = sm->warps[w].arrived_at;
    uint64_t length = arrival > block->phase_start ? arrival - block->phase_start : 1;
    sum += length;
    longest = MAX(longest, length);
  }
  sm->chip->counters[block->seat].barrier_phases++;
  sm->chip->counters[block->seat].phase_divergence_ppm +=
      1000000 - 1000000 * sum / (count * longest);
  block->phase_start = now;
}

void residents_note_release(Sm *sm, uint64_t now) {
  for (WarpMask rest = sm->out.released & sm->live; rest;) {
    SmBlock *block = &sm->blocks[sm->warps[bits_first(rest)].block];
    count_phase(sm, block, rest & block->warps, now);
    rest &= ~block->warps;
  }
}
