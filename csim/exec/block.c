/* The storage of blocks and warps, and their beginnings and ends. */
#include <string.h>

#include "csim/exec/check/checker.h"
#include "csim/exec/paths.h"

/* Hardware hands out shared memory in pieces of this size, and checks no closer. */
enum { SHARED_GRANULE = 256 };

static uint32_t grown(uint32_t capacity, uint32_t needed) {
  return needed > capacity ? MAX(needed, 2 * capacity) : capacity;
}

/* Moves `count` equal parts to a wider spacing.  */
static void *widen(void *old, size_t count, size_t old_bytes, size_t new_bytes) {
  if (old && old_bytes == new_bytes) return old;
  uint8_t *wider = xaligned(count * new_bytes + READ_PAST);
  for (size_t i = 0; old && i < count; i++)
    memcpy(wider + i * new_bytes, (uint8_t *)old + i * old_bytes, old_bytes);
  free(old);
  return wider;
}

void warp_reserve(Warp *warp, Extent needed) {
  Stacks *stacks = warp->stacks;
  Extent old = stacks->capacity;
  Extent now = {grown(old.rows, needed.rows), grown(old.predicates, needed.predicates),
                grown(old.local, needed.local)};
  stacks->rows = widen(stacks->rows, 1, old.rows * sizeof(Row), now.rows * sizeof(Row));
  stacks->predicates = widen(stacks->predicates, 1, old.predicates * sizeof(LaneMask),
                             now.predicates * sizeof(LaneMask));
  warp->local = widen(warp->local, WARP_LANES, old.local, now.local);
  warp->local_stride = now.local;
  stacks->capacity = now;
}

void warp_use_frame(Warp *warp, const Frame *frame) {
  warp->banks[BANK_REGISTERS] = warp->stacks->rows + frame->base.rows;
  warp->predicates = warp->stacks->predicates + frame->base.predicates;
  warp->local_base = frame->base.local;
}

static Dim3 position_in(Dim3 size, uint64_t number) {
  return (Dim3){(uint32_t)(number % size.x), (uint32_t)(number / size.x % size.y),
                (uint32_t)(number / size.x / size.y)};
}

static Extent kernel_extent(const Kernel *kernel) {
  return kernel->code->routines[kernel->function->index].size;
}

static void warp_create(Warp *warp, Block *block, unsigned index) {
  Launch *launch = block->launch;
  const Code *code = launch->kernel->code;
  *warp = (Warp){.index = index,
                 .ops = code->ops,
                 .banks[BANK_CONSTANTS] = code->constants,
                 .launch = launch,
                 .block = block,
                 .stacks = xaligned(sizeof(Stacks))};
  for (unsigned l = 0; l < WARP_LANES; l++) {
    Dim3 thread = position_in(launch->block, index * WARP_LANES + l);
    warp->stacks->thread_index[0].lane[l] = thread.x;
    warp->stacks->thread_index[1].lane[l] = thread.y;
    warp->stacks->thread_index[2].lane[l] = thread.z;
  }
  warp_reserve(warp, kernel_extent(launch->kernel));
}

Block *block_create(Launch *launch) {
  Block *block = xcalloc(1, sizeof *block);
  unsigned shared_bytes = launch->kernel->shared_bytes + launch->dynamic_shared_bytes;
  block->launch = launch;
  block->shared_bytes = (shared_bytes + SHARED_GRANULE - 1) / SHARED_GRANULE * SHARED_GRANULE;
  block->shared =
      (uint8_t *)xaligned(block->shared_bytes + 2 * SHARED_SLACK + READ_PAST) + SHARED_SLACK;
  block->warp_count = (unsigned)((dim3_count(launch->block) + WARP_LANES - 1) / WARP_LANES);
  block->warps = xaligned(block->warp_count * sizeof(Warp));
  for (unsigned w = 0; w < block->warp_count; w++) warp_create(&block->warps[w], block, w);
  return block;
}

static void unlist(Block *block) {
  *(block->previous ? &block->previous->next : &block->launch->blocks) = block->next;
  if (block->next) block->next->previous = block->previous;
}

void block_destroy(Block *block) {
  if (!block) return;
  if (block->live_warps) unlist(block);
  if (block->order) check_end_block(block);
  for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
    free(warp->stacks->rows);
    free(warp->stacks->predicates);
    arrfree(warp->stacks->reductions);
    free(warp->stacks);
    free(warp->local);
    arrfree(warp->paths);
  }
  free(block->warps);
  free(block->shared - SHARED_SLACK);
  free(block);
}

/* Storage starts as zeros, so that reading it unwritten gives the same under every schedule. */
static void warp_start(Warp *warp) {
  const Kernel *kernel = warp->launch->kernel;
  Extent size = kernel_extent(kernel);
  uint64_t threads = dim3_count(warp->launch->block) - (uint64_t)warp->index * WARP_LANES;
  warp->live = warp->active = threads < WARP_LANES ? (1U << threads) - 1 : ALL_LANES;
  warp->pc = 0;
  warp->join = NO_PC;
  warp->carry = warp->stacks->meetings = 0;
  warp->is_waiting = warp->has_polled = warp->has_run = false;
  arrsetlen(warp->paths, 1);
  *warp->paths = (Path){.join = NO_PC, .lanes = warp->live};
  warp_use_frame(warp, &warp->paths->frame);
  memset(warp->stacks->rows, 0, size.rows * sizeof(Row));
  memset(warp->predicates, 0, size.predicates * sizeof(LaneMask));
  memset(warp->local, 0, (size_t)warp->local_stride * WARP_LANES);
  warp->predicates[PREDICATE_TRUE] = ALL_LANES;
  loop_watch_reset(warp);
}

void block_start(Block *block, uint64_t number, unsigned sm) {
  Launch *launch = block->launch;
  block->number = number;
  block->index = position_in(launch->grid, number);
  block->sm = sm;
  block->live_warps = block->warp_count;
  memset(block->shared, 0, block->shared_bytes);
  memset(block->barriers, 0, sizeof block->barriers);
  for (unsigned w = 0; w < block->warp_count; w++) warp_start(&block->warps[w]);

  block->previous = NULL;
  block->next = launch->blocks;
  if (block->next) block->next->previous = block;
  launch->blocks = block;
  launch->changes++;
}

void block_end_warp(Warp *warp) {
  Block *block = warp->block;
  warp->launch->changes++;
  if (--block->live_warps)
    barriers_review(block);
  else
    unlist(block);
}

Step exec_step(Warp *warp, Access *access) { return step(warp, access); }
