/* The blocks and warps that live on an SM: their start and end, and the events by which the warp
 * scheduler learns of launches, barrier arrivals and exits, one of each kind a cycle. */
#include <string.h>

#include "csim/sm/scoreboard.h"
#include "csim/sm/sm.h"

void sm_take_block(Sm *sm, uint64_t number, bool stolen, uint64_t now) {
  Chip *chip = sm->chip;
  unsigned index = bits_first(~sm->taken_blocks), slots = chip->launch->kernel->slot_count;
  SmBlock *block = &sm->blocks[index];
  Block *exec = block->exec ? block->exec : block_create(chip->launch);
  block_start(exec, number, sm->index);
  *block = (SmBlock){exec, {sm->index, number, stolen, now, 0}, 0, exec->warp_count, now};

  for (unsigned i = 0; i < exec->warp_count; i++) {
    unsigned w = bits_first(~(sm->taken_warps | block->warps));
    block->warps |= bit(w);
    uint64_t *written_at = memset(sm->scoreboards + w * slots, 0, slots * sizeof *written_at);
    sm->warps[w] = (SmWarp){.exec = &exec->warps[i],
                            .written_at = written_at,
                            .pc = exec->warps[i].pc,
                            .block = (uint8_t)index,
                            .slot = (uint8_t)(w % sm->slots),
                            .kind = sm->warps[w].kind};
  }
  sm->taken_blocks |= bit(index);
  sm->taken_warps |= block->warps;
  sm->launching = block->warps;
  chip_wake(chip, sm->index, now);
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
  sm->finished[sm->finished_count++ % WARP_MAX_BLOCKS] =
      (FinishedBlock){(uint32_t)block->run.number, sm->horizon + chip->config.sm_turnaround_cycles};
  residents_free_blocks(sm);
  block->run.end = sm->horizon;
  if (chip->observer && chip->observer->block_finished)
    chip->observer->block_finished(chip->observer->context, &block->run);
}

uint32_t sm_report_block(Sm *sm) {
  uint32_t number = sm->finished[sm->reported_count++ % WARP_MAX_BLOCKS].number;
  sm_mask_set(&sm->chip->finished, sm->index, sm->reported_count != sm->freed_count);
  return number;
}

static void raise_launch(Sm *sm) {
  WarpIn *in = &sm->in;
  unsigned w = bits_first(sm->launching), block = sm->warps[w].block, barriers = sm->chip->barriers;
  bool is_first = sm->launching == sm->blocks[block].warps;
  sm->launching &= ~bit(w);
  in->launch = true;
  in->launch_last = !sm->launching;
  in->launch_warp = (uint8_t)w;
  in->launch_block = (uint8_t)block;
  in->launch_barriers = is_first ? bits_below(barriers) << block * barriers : 0;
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
  in->arrive_barrier = (uint8_t)(warp->block * sm->chip->barriers + arrival->barrier);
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
    in->fetchable |= bit(in->launch_warp);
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
  sm->chip->counters.barrier_phases++;
  sm->chip->counters.phase_divergence_ppm += 1000000 - 1000000 * sum / (count * longest);
  block->phase_start = now;
}

void residents_note_release(Sm *sm, uint64_t now) {
  for (WarpMask rest = sm->out.released & sm->live; rest;) {
    SmBlock *block = &sm->blocks[sm->warps[bits_first(rest)].block];
    count_phase(sm, block, rest & block->warps, now);
    rest &= ~block->warps;
  }
}
