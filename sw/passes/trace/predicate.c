/* Putting an instruction under the condition of the branch that it used to follow. */
#include "base/alloc.h"
#include "csim/ptx/edit.h"
#include "sw/passes/trace/steps.h"

Predication predication_for(const Cfg *cfg, int from, int to, PtxInstruction **code) {
  const CfgBlock *block = &cfg->blocks[from];
  bool is_taken = block->successors[TAKEN] == to;
  return (Predication){cfg->job, code, block->jump.guard,
                       .is_negated = block->jump.is_guard_negated == is_taken};
}

static PtxOperand predicate_operand(int reg, bool is_negated) {
  return (PtxOperand){PTX_OPERAND_REGISTER, PTX_PRED, .is_negated = is_negated, .index = reg};
}

/* A run of instructions with the same guard of their own shares one conjunction. */
static int combine(Predication *predication, const PtxInstruction *instruction) {
  if (predication->inner == instruction->guard + 1 &&
      predication->is_inner_negated == instruction->is_guard_negated)
    return predication->combined;
  const Job *job = predication->job;
  predication->inner = instruction->guard + 1;
  predication->is_inner_negated = instruction->is_guard_negated;
  predication->combined = ptx_add_register(job->module, job->function, "%p", PTX_PRED);
  PtxInstruction both = ptx_make_instruction(job->module, "and.pred", 3);
  both.operands[0] = predicate_operand(predication->combined, false);
  both.operands[0].is_written = true;
  both.operands[1] = predicate_operand(predication->guard, predication->is_negated);
  both.operands[2] = predicate_operand(instruction->guard, instruction->is_guard_negated);
  both.line = instruction->line;
  both.source = instruction->source;
  arrput(*predication->code, both);
  return predication->combined;
}

void append_speculated(Predication *predication, PtxInstruction instruction) {
  arrput(*predication->code, instruction);
  PtxUses uses;
  ptx_uses(&instruction, &uses);
  for (int i = 0; i < uses.write_count; i++)
    if (uses.writes[i] + 1 == predication->inner) predication->inner = 0;
}

void append_predicated(Predication *predication, PtxInstruction instruction) {
  bool has_guard = instruction.guard != PTX_NONE;
  instruction.guard = has_guard ? combine(predication, &instruction) : predication->guard;
  instruction.is_guard_negated = !has_guard && predication->is_negated;
  append_speculated(predication, instruction);
}
