/* The storage of blocks and warps, and their beginnings and ends. */
#include <string.h>

#include "csim/exec/check/checker.h"
#include "csim/exec/paths.h"

/* Hardware hands out shared memory in pieces of this size, and checks no closer. */
enum { SHARED_GRANULE = 256 };

static uint32_t grown(uint32_t capacity, uint32_t needed) {
  return needed > capacity ? MAX(needed, 2 * capacity) : capacity;
}

/* Copies `count` equal parts to a wider spacing. */
static void *widen(const void *old, size_t count, size_t old_bytes, size_t new_bytes) {
  uint8_t *wider = xaligned(count * new_bytes + READ_PAST);
  for (size_t i = 0; i < count; i++)
    memcpy(wider + i * new_bytes, (const uint8_t *)old + i * old_bytes, old_bytes);
  return wider;
}

static void free_grown(const Warp *warp) {
  if (!warp->stacks->is_grown) return;
  free(warp->stacks->rows);
  free(warp->stacks->predicates);
  free(warp->local);
}

void warp_reserve(Warp *warp, Extent needed) {
  Stacks *stacks = warp->stacks;
  Extent old = stacks->capacity;
  Extent now = {grown(old.rows, needed.rows), grown(old.predicates, needed.predicates),
                grown(old.local, needed.local)};
  if (memcmp(&old, &now, sizeof old) == 0) return;
  Row *rows = widen(stacks->rows, 1, old.rows * sizeof(Row), now.rows * sizeof(Row));
  LaneMask *predicates = widen(stacks->predicates, 1, old.predicates * sizeof(LaneMask),
                               now.predicates * sizeof(LaneMask));
  uint8_t *local = widen(warp->local, WARP_LANES, old.local, now.local);
  free_grown(warp);
  stacks->rows = rows;
  stacks->predicates = predicates;
  stacks->capacity = now;
  stacks->is_grown = true;
  warp->local = local;
  warp->local_stride = now.local;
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

static size_t whole_lines(size_t bytes) { return (bytes + 63) / 64 * 64; }

/* A block's storage is one piece: its record and its warps', each warp's stacks, and then shared
 * memory. Predicates come just before the rows, to share the host's pages with them. */
static size_t predicate_bytes(Extent size) {
  return whole_lines(size.predicates * sizeof(LaneMask));
}

static size_t stack_bytes(Extent size) {
  return sizeof(Stacks) + predicate_bytes(size) + size.rows * sizeof(Row) +
         whole_lines((size_t)size.local * WARP_LANES);
}

static size_t record_bytes(unsigned warps) {
  return whole_lines(sizeof(Block)) + warps * sizeof(Warp);
}

static size_t storage_bytes(const Launch *launch, unsigned warps, unsigned shared_bytes) {
  return record_bytes(warps) + warps * stack_bytes(kernel_extent(launch->kernel)) + shared_bytes +
         2 * (size_t)SHARED_SLACK + READ_PAST;
}

static void number_threads(Row index[3], Dim3 size, unsigned first) {
  Dim3 thread = position_in(size, first);
  for (unsigned l = 0; l < WARP_LANES; l++) {
    index[0].lane[l] = thread.x;
    index[1].lane[l] = thread.y;
    index[2].lane[l] = thread.z;
    if (++thread.x < size.x) continue;
    thread.x = 0;
    if (++thread.y < size.y) continue;
    thread.y = 0;
    thread.z++;
  }
}

static void warp_create(Block *block, unsigned index, Stacks *stacks) {
  Launch *launch = block->launch;
  const Code *code = launch->kernel->code;
  Extent size = kernel_extent(launch->kernel);
  Row *rows = (Row *)((uint8_t *)(stacks + 1) + predicate_bytes(size));
  *stacks = (Stacks){.rows = rows, .predicates = (LaneMask *)(stacks + 1), .capacity = size};
  number_threads(stacks->thread_index, launch->block, index * WARP_LANES);
  block->warps[index] = (Warp){.index = index,
                               .ops = code->ops,
                               .banks[BANK_CONSTANTS] = code->constants,
                               .launch = launch,
                               .block = block,
                               .stacks = stacks,
                               .local = (uint8_t *)(rows + size.rows),
                               .local_stride = size.local};
}

Block *block_create(Launch *launch) {
  if (!launch->whole) launch->branches = launch->kernel->branches;
  unsigned warps = (unsigned)((dim3_count(launch->block) + WARP_LANES - 1) / WARP_LANES);
  unsigned shared_bytes = launch->kernel->shared_bytes + launch->dynamic_shared_bytes;
  shared_bytes = (shared_bytes + SHARED_GRANULE - 1) / SHARED_GRANULE * SHARED_GRANULE;
  uint8_t *next = arena_borrow(launch->arena, storage_bytes(launch, warps, shared_bytes));
  Block *block = (Block *)next;
  *block = (Block){.warps = (Warp *)(next + whole_lines(sizeof(Block))),
                   .warp_count = warps,
                   .launch = launch,
                   .shared_bytes = shared_bytes};
  next += record_bytes(warps);
  for (unsigned w = 0; w < warps; w++, next += stack_bytes(kernel_extent(launch->kernel)))
    warp_create(block, w, (Stacks *)next);
  block->shared = next + SHARED_SLACK;
  memset(next, 0, SHARED_SLACK);
  memset(block->shared + shared_bytes, 0, SHARED_SLACK + READ_PAST);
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
    free_grown(warp);
    arrfree(warp->stacks->reductions);
    arrfree(warp->paths);
  }
  arena_return(block->launch->arena, block,
               storage_bytes(block->launch, block->warp_count, block->shared_bytes));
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
