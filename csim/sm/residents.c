/* The blocks and warps that live on an SM: their start and end, and the events by which the warp
 * scheduler learns of launches, barrier arrivals and exits, one of each kind a cycle. */
#include <string.h>

#include "csim/sm/scoreboard.h"
#include "csim/sm/sm.h"

static size_t scoreboard_bytes(const Block *exec) {
  return (size_t)exec->warp_count * exec->launch->kernel->slot_count * sizeof(uint64_t);
}

static void free_storage(const Sm *sm, SmBlock *block) {
  if (!block->exec) return;
  arena_return(sm->chip->arena, block->scoreboards, scoreboard_bytes(block->exec));
  block_destroy(block->exec);
  block->exec = NULL;
}

void residents_forget(Sm *sm, unsigned seat) {
  if (!bits_has(sm->seats, seat)) return;
  sm->seats &= ~bit(seat);
  for (SmBlock *block = sm->blocks; block < sm->blocks + WARP_MAX_BLOCKS; block++)
    if (block->seat == seat) free_storage(sm, block);
}

void residents_open_books(Sm *sm, unsigned seat) {
  Books *books = sm->books;
  Launch *launch = sm->kernels[seat].launch;
  if (!books->profiles[seat]) {
    books->profiles[seat] = xcalloc(launch->kernel->op_count, sizeof(PcProfile));
    books->branches[seat] = xcalloc(launch->kernel->op_count, sizeof(BranchCount));
  }
  if (launch->whole) launch->branches = books->branches[seat];
}

static void print_later(void *context, const char *text, size_t length) {
  const SmKernel *kernel = context;
  SmNote note = {NOTE_PRINTED, (uint8_t)(kernel - kernel->sm->kernels),
                 .cycle = kernel->sm->horizon, .text = memcpy(xmalloc(length), text, length),
                 .length = length};
  arrput(*kernel->sm->notes, note);
}

static void meet_kernel(Sm *sm, unsigned seat, Launch *launch) {
  sm->seats |= bit(seat);
  sm->kernels[seat] = (SmKernel){sm, launch};
  if (launch->whole && launch->print) {
    launch->print = print_later;
    launch->context = &sm->kernels[seat];
  }
  residents_open_books(sm, seat);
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

void sm_take_block(Sm *sm, const Delivery *delivery) {
  unsigned seat = delivery->seat;
  uint64_t now = delivery->cycle;
  const ChipKernel *kernel = &sm->chip->kernels[seat];
  sm->rests_until = 0;
  if (delivery->launch) meet_kernel(sm, seat, delivery->launch);
  if (sm->account.payer != seat || sm->account.is_shared) {
    account_settle(sm, now);
    sm->account.payer = (uint8_t)seat;
    sm->account.is_shared = holds_another_kernel(sm, seat);
  }
  Launch *launch = sm->kernels[seat].launch;
  unsigned index = bits_first(~sm->taken_blocks);
  size_t slots = launch->kernel->slot_count;
  SmBlock *block = &sm->blocks[index];
  if (block->seat != seat) free_storage(sm, block);
  Block *exec = block->exec ? block->exec : block_create(launch);
  size_t bytes = scoreboard_bytes(exec);
  block_start(exec, delivery->number, sm->index);
  *block = (SmBlock){
      .exec = exec,
      .scoreboards =
          memset(block->exec ? block->scoreboards : arena_borrow(sm->chip->arena, bytes), 0, bytes),
      .run = {sm->index, delivery->number, delivery->stolen, now, 0, launch->number},
      .barriers = lowest_bits(~sm->taken_barriers, kernel->barriers),
      .seat = (uint8_t)seat,
      .unfinished = exec->warp_count,
      .phase_start = now};

  for (unsigned i = 0; i < exec->warp_count; i++) {
    unsigned w = bits_first(~(sm->taken_warps | block->warps));
    block->warps |= bit(w);
    sm->arrived_at[w] = 0;
    sm->warps[w] = (SmWarp){.exec = &exec->warps[i],
                            .written_at = block->scoreboards + i * slots,
                            .plan = kernel->plans,
                            .block = (uint8_t)index,
                            .slot = (uint8_t)(w % sm->slots),
                            .seat = (uint8_t)seat,
                            .group = sm->warps[w].group};
  }
  sm->taken_blocks |= bit(index);
  sm->taken_warps |= block->warps;
  sm->taken_barriers |= block->barriers;
  sm->launching = block->warps;
}

void block_work_done(Sm *sm, SmBlock *block) {
  if (--block->unfinished) return;
  sm->taken_blocks &= ~bit((unsigned)(block - sm->blocks));
  sm->taken_warps &= ~block->warps;
  sm->taken_barriers &= ~block->barriers;
  block->run.end = sm->horizon;
  SmNote note = {NOTE_BLOCK_FINISHED, block->seat, .cycle = sm->horizon, .block = block->run};
  arrput(*sm->notes, note);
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
    uint64_t arrival = sm->arrived_at[w];
    uint64_t length = arrival > block->phase_start ? arrival - block->phase_start : 1;
    sum += length;
    longest = MAX(longest, length);
  }
  sm->books->counters[block->seat].barrier_phases++;
  sm->books->counters[block->seat].phase_divergence_ppm +=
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
