/* If-conversion: a short `if`, with or without an `else`, runs under a guard and has no branch. */
#include "csim/lower/code.h"
#include "csim/lower/steps.h"
#include "csim/ptx/liveness.h"

enum { MAX_GUARDED = 8 }; /* PTX instructions on each side */

typedef struct {
  const Lowering *lowering;
  PtxFlow flow;
  PtxLiveness liveness;
} Converter;

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static bool is_live_into(const Converter *converter, int reg, int b) {
  const int *live = converter->liveness.live_in[b];
  return live && bsearch(&reg, live, arrlenu(live), sizeof *live, by_value);
}

/* A division's own branch to its slow path rules it out. */
static bool can_guard(const PtxFunction *function, const PtxInstruction *instruction, int guard) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int n = 0; n < uses.write_count; n++)
    if (uses.writes[n] == guard) return false;
  PtxTiming timing = ptx_opcode_timing(instruction->opcode);
  bool is_long = (timing == PTX_TIMING_DIV || timing == PTX_TIMING_SFU) &&
                 !ptx_has(instruction, PTX_MOD_APPROX);
  bool is_access = timing == PTX_TIMING_MEMORY && instruction->space != PTX_SPACE_PARAM;
  return instruction->guard == PTX_NONE && !is_long &&
         (is_access || is_pure(function, instruction));
}

/* The end of block b's work, before any closing jump, if it can be one side; else PTX_NONE. */
static int side_end(const Converter *converter, int b, int guard) {
  const PtxFunction *function = converter->lowering->function;
  const PtxBlock *block = &converter->flow.blocks[b];
  if (arrlen(block->predecessors) != 1 || arrlen(block->successors) != 1) return PTX_NONE;
  const PtxInstruction *last = &function->instructions[block->end - 1];
  int end = block->end - (last->opcode == PTX_OP_BRA && last->guard == PTX_NONE);
  if (end - block->first > MAX_GUARDED) return PTX_NONE;
  for (int i = block->first; i < end; i++)
    if (!can_guard(function, &function->instructions[i], guard)) return PTX_NONE;
  return end;
}

/* The other lanes are on their way to block `others`. What is pure needs no guard, if they have no
 * use for the registers that it writes. */
static void guard_side(const Converter *converter, int b, int end, int guard, bool negates,
                       int others) {
  PtxFunction *function = converter->lowering->function;
  for (int i = converter->flow.blocks[b].first; i < end; i++) {
    PtxInstruction *instruction = &function->instructions[i];
    PtxUses uses;
    ptx_uses(instruction, &uses);
    bool matters = false;
    for (int n = 0; n < uses.write_count; n++)
      matters |= is_live_into(converter, uses.writes[n], others);
    if (!matters && is_pure(function, instruction)) continue;
    instruction->guard = guard;
    instruction->is_guard_negated = negates;
    instruction->discards_old = !matters && uses.write_count;
  }
}

static void convert(const Converter *converter, int b) {
  PtxFunction *function = converter->lowering->function;
  const PtxBlock *blocks = converter->flow.blocks;
  PtxInstruction *branch = &function->instructions[blocks[b].end - 1];
  if (branch->opcode != PTX_OP_BRA || branch->guard == PTX_NONE || blocks[b].successors[0] != b + 2)
    return;
  int guard = branch->guard, first_end = side_end(converter, b + 1, guard);
  if (first_end == PTX_NONE) return;
  int join = blocks[b + 1].successors[0];
  if (join != b + 2) {
    int second_end = side_end(converter, b + 2, guard);
    if (second_end == PTX_NONE || blocks[b + 2].successors[0] != join) return;
    guard_side(converter, b + 2, second_end, guard, branch->is_guard_negated, join);
  }
  guard_side(converter, b + 1, first_end, guard, !branch->is_guard_negated, b + 2);
  if (first_end < blocks[b + 1].end) drop(&function->instructions[first_end]);
  lower_explain(converter->lowering, branch->line, "auto: a short branch becomes guards");
  drop(branch);
}

void convert_branches(const Lowering *lowering) {
  Converter converter = {lowering, .flow = ptx_flow_build(lowering->function)};
  converter.liveness = ptx_liveness_build(lowering->function, &converter.flow);
  for (int b = 0; b + 2 < converter.flow.block_count; b++) convert(&converter, b);
  ptx_liveness_free(&converter.liveness);
  ptx_flow_free(&converter.flow);
  sweep(lowering->function);
}
