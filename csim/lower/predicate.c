/* If-conversion: a short `if`, with or without an `else`, runs under a guard and has no branch.
 * Two tests in a row that lead to the same place become one. */
#include "csim/lower/code.h"
#include "csim/lower/steps.h"
#include "csim/ptx/liveness.h"

enum { MAX_GUARDED = 8, MAX_BETWEEN_TESTS = 3 }; /* machine instructions, roughly */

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

static bool is_likely_folded(const PtxInstruction *instruction) {
  return (is_integer(instruction, PTX_OP_CVT) && !ptx_is_float(instruction->types[1])) ||
         (is_integer(instruction, PTX_OP_ADD) && ptx_type_bytes(instruction->types[0]) == 8) ||
         instruction->space == PTX_SPACE_PARAM ||
         (instruction->opcode == PTX_OP_MOV &&
          instruction->operands[1].kind == PTX_OPERAND_VARIABLE);
}

static bool can_guard_all(const PtxFunction *function, int first, int end, int guard, int limit) {
  for (int i = first; i < end; i++) {
    limit -= !is_likely_folded(&function->instructions[i]);
    if (limit < 0 || !can_guard(function, &function->instructions[i], guard)) return false;
  }
  return true;
}

/* The end of block b's work, before any closing jump, if it can be one side; else PTX_NONE. */
static int side_end(const Converter *converter, int b, int guard) {
  const PtxFunction *function = converter->lowering->function;
  const PtxBlock *block = &converter->flow.blocks[b];
  if (arrlen(block->predecessors) != 1 || arrlen(block->successors) != 1) return PTX_NONE;
  const PtxInstruction *last = &function->instructions[block->end - 1];
  int end = block->end - (last->opcode == PTX_OP_BRA && last->guard == PTX_NONE);
  return can_guard_all(function, block->first, end, guard, MAX_GUARDED) ? end : PTX_NONE;
}

/* Whether an instruction writes what lanes on their way to block `others` will read. */
static bool matters_to(const Converter *converter, const PtxInstruction *instruction, int others) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int n = 0; n < uses.write_count; n++)
    if (is_live_into(converter, uses.writes[n], others)) return true;
  return false;
}

/* The other lanes are on their way to block `others`. What is pure needs no guard, if they have no
 * use for the registers that it writes. */
static void guard_side(const Converter *converter, int b, int end, int guard, bool negates,
                       int others) {
  PtxFunction *function = converter->lowering->function;
  for (int i = converter->flow.blocks[b].first; i < end; i++) {
    PtxInstruction *instruction = &function->instructions[i];
    bool matters = matters_to(converter, instruction, others);
    if (!matters && is_pure(function, instruction)) continue;
    instruction->guard = guard;
    instruction->is_guard_negated = negates;
    instruction->discards_old = !matters && instruction->operands[0].is_written;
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

static bool is_test(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_BRA && instruction->guard != PTX_NONE;
}

/* Whether block b + 1 does no more than to test a further reason for block b's jump. */
static bool can_merge(const Converter *converter, int b) {
  const PtxFunction *function = converter->lowering->function;
  if (b + 1 == converter->flow.block_count) return false;
  const PtxBlock *block = &converter->flow.blocks[b], *next = block + 1;
  const PtxInstruction *test = &function->instructions[block->end - 1];
  if (!is_test(test) || !is_test(&function->instructions[next->end - 1]) ||
      arrlen(next->predecessors) != 1 || block->successors[0] != next->successors[0] ||
      !can_guard_all(function, next->first, next->end - 1, test->guard, MAX_BETWEEN_TESTS))
    return false;
  for (int i = next->first; i < next->end - 1; i++)
    if (!is_pure(function, &function->instructions[i]) ||
        matters_to(converter, &function->instructions[i], block->successors[0]))
      return false;
  return true;
}

/* Appends an instruction on predicates, and returns its result. `second` may be PTX_NONE. */
static int add_logic(const Lowering *lowering, PtxInstruction **code, const PtxInstruction *origin,
                     const char *mnemonic, int first, int second) {
  PtxInstruction logic = instruction_at(lowering, origin, mnemonic, second == PTX_NONE ? 2 : 3);
  int operands[] = {ptx_add_register(lowering->module, lowering->function, "%t", PTX_PRED), first,
                    second};
  for (int i = 0; i < logic.operand_count; i++)
    logic.operands[i] = register_operand(operands[i], PTX_PRED, i == 0);
  arrput(*code, logic);
  return operands[0];
}

static int condition_of(const Lowering *lowering, PtxInstruction **code,
                        const PtxInstruction *test) {
  return test->is_guard_negated ? add_logic(lowering, code, test, "not.pred", test->guard, PTX_NONE)
                                : test->guard;
}

static void merge_tests(const Converter *converter) {
  const Lowering *lowering = converter->lowering;
  PtxFunction *function = lowering->function;
  PtxInstruction *code = NULL;
  int *moved_to = BY_INSTRUCTION(function, int), earlier = PTX_NONE;
  for (int i = 0; i < code_length(function); i++) {
    PtxInstruction instruction = function->instructions[i];
    moved_to[i] = (int)arrlen(code);
    if (is_test(&instruction) && earlier != PTX_NONE) {
      int condition = condition_of(lowering, &code, &instruction);
      instruction.guard = add_logic(lowering, &code, &instruction, "or.pred", earlier, condition);
      instruction.is_guard_negated = false;
      earlier = PTX_NONE;
    }
    if (is_test(&instruction) && can_merge(converter, converter->flow.block_of[i]))
      earlier = condition_of(lowering, &code, &instruction);
    else
      arrput(code, instruction);
  }
  ptx_replace_code(function, code, moved_to);
  free(moved_to);
}

static void convert_all(const Converter *converter) {
  for (int b = 0; b + 2 < converter->flow.block_count; b++) convert(converter, b);
  sweep(converter->lowering->function);
}

static void with_liveness(const Lowering *lowering, void (*rewrite)(const Converter *)) {
  Converter converter = {lowering, .flow = ptx_flow_build(lowering->function)};
  converter.liveness = ptx_liveness_build(lowering->function, &converter.flow);
  rewrite(&converter);
  ptx_liveness_free(&converter.liveness);
  ptx_flow_free(&converter.flow);
}

void convert_branches(const Lowering *lowering) {
  with_liveness(lowering, merge_tests);
  with_liveness(lowering, convert_all);
}
