#include "csim/exec/slots.h"

#include <limits.h>

#include "base/alloc.h"
#include "csim/ptx/liveness.h"

enum { NEVER_USED = INT_MAX - 1 };

/* From the first instruction at which a register matters to the last, in the order of the text. */
typedef struct {
  int first, last, reg;
} Life;

/* Freed storage waits its turn, so that a write is unlikely to find an older one pending. */
typedef struct {
  uint32_t *free; /* stb_ds array */
  size_t taken;
} Pool;

static void touch(Life *lives, const int *registers, size_t count, int at) {
  for (size_t i = 0; i < count; i++) {
    Life *life = &lives[registers[i]];
    life->first = MIN(life->first, at);
    life->last = MAX(life->last, at);
  }
}

static void touch_parameters(Life *lives, PtxVariable **variables, int at) {
  for (size_t i = 0; i < arrlenu(variables); i++)
    if (variables[i]->space == PTX_SPACE_REG) touch(lives, &variables[i]->reg, 1, at);
}

static Life *find_lives(const PtxFunction *function, const PtxFlow *flow) {
  size_t count = arrlenu(function->registers);
  Life *lives = xcalloc(count + 1, sizeof *lives);
  for (size_t r = 0; r < count; r++) lives[r] = (Life){NEVER_USED, -1, (int)r};
  touch_parameters(lives, function->parameters, 0);
  touch_parameters(lives, function->results, 0);
  touch_parameters(lives, function->results, (int)arrlen(function->instructions));

  for (int i = 0; i < arrlen(function->instructions); i++) {
    PtxUses uses;
    ptx_uses(&function->instructions[i], &uses);
    touch(lives, uses.reads, (size_t)uses.read_count, i);
    touch(lives, uses.writes, (size_t)uses.write_count, i);
  }
  PtxLiveness liveness = ptx_liveness_build(function, flow);
  for (int b = 0; b < flow->block_count; b++) {
    touch(lives, liveness.live_in[b], arrlenu(liveness.live_in[b]), flow->blocks[b].first);
    touch(lives, liveness.live_out[b], arrlenu(liveness.live_out[b]), flow->blocks[b].end - 1);
  }
  ptx_liveness_free(&liveness);
  for (size_t r = 0; r < count; r++) lives[r].last = MAX(lives[r].last, lives[r].first);
  return lives;
}

static int by_first(const void *a, const void *b) {
  const Life *x = a, *y = b;
  return x->first != y->first ? x->first - y->first : x->reg - y->reg;
}

static int by_last(const void *a, const void *b) {
  const Life *x = a, *y = b;
  return x->last != y->last ? x->last - y->last : x->reg - y->reg;
}

/* 0 for a predicate, else 1, 2 or 4. */
static unsigned rows_of(const PtxFunction *function, int reg) {
  PtxType type = function->registers[reg].type;
  return type == PTX_PRED ? 0 : (ptx_type_bytes(type) + 3) / 4;
}

static uint32_t take(Pool *pool, unsigned rows, Extent *size) {
  if (pool->taken < arrlenu(pool->free)) return pool->free[pool->taken++];
  if (rows == 0) return size->predicates++;
  size->rows += rows;
  return size->rows - rows;
}

/* Gives storage to the folded registers, or to the others. */
static void assign(const PtxFunction *function, const Life *starts, const Life *ends, bool folded,
                   uint32_t *slots, Extent *size) {
  Pool pools[5] = {0};
  const Life *ended = ends;
  for (const Life *life = starts; life < starts + arrlen(function->registers); life++) {
    for (; ended->last < life->first; ended++)
      if (function->registers[ended->reg].is_folded == folded)
        arrput(pools[rows_of(function, ended->reg)].free, slots[ended->reg]);
    unsigned rows = rows_of(function, life->reg);
    if (function->registers[life->reg].is_folded == folded && life->first != NEVER_USED)
      slots[life->reg] = take(&pools[rows], rows, size);
  }
  for (size_t i = 0; i < COUNT_OF(pools); i++) arrfree(pools[i].free);
}

uint32_t *slots_assign(const PtxFunction *function, const PtxFlow *flow, Extent *size,
                       Extent *reserved) {
  size_t count = arrlenu(function->registers);
  Life *starts = find_lives(function, flow), *ends = xcalloc(count + 1, sizeof *ends);
  memcpy(ends, starts, count * sizeof *ends);
  qsort(starts, count, sizeof *starts, by_first);
  qsort(ends, count, sizeof *ends, by_last);

  uint32_t *slots = xcalloc(count + 1, sizeof *slots);
  size->rows = RESERVED_ROWS;
  size->predicates = RESERVED_PREDICATES;
  assign(function, starts, ends, true, slots, size);
  *reserved = *size;
  assign(function, starts, ends, false, slots, size);
  free(starts);
  free(ends);
  return slots;
}
