/* Adds the instructions that keep a warp together: those that start a kernel, and a convergence
 * barrier for each place where lanes that may have parted meet again. */
#include "csim/lower/code.h"
#include "csim/lower/steps.h"
#include "csim/ptx/flow.h"

/* Whether its result may differ between lanes even when its sources do not. */
static bool tells_lanes_apart(const PtxFunction *function, const PtxInstruction *instruction) {
  if (instruction->opcode == PTX_OP_LD)
    return instruction->space == PTX_SPACE_LOCAL || instruction->space == PTX_SPACE_GENERIC ||
           (instruction->space == PTX_SPACE_PARAM && !function->is_kernel);
  if (ptx_opcode_effect(instruction->opcode) != PTX_EFFECT_PURE)
    return instruction->opcode != PTX_OP_VOTE;
  if (instruction->operand_count < 2 || instruction->operands[1].kind != PTX_OPERAND_SPECIAL)
    return false;
  int special = instruction->operands[1].index;
  return special < PTX_SREG_NTID_X || special > PTX_SREG_NCTAID_Z;
}

static bool *find_varying(const PtxFunction *function) {
  bool *varies = find_pinned(function);
  Implication *implications = NULL;
  for (int i = 0; i < code_length(function); i++) {
    PtxUses uses;
    ptx_uses(&function->instructions[i], &uses);
    for (int w = 0; w < uses.write_count; w++) {
      varies[uses.writes[w]] |= tells_lanes_apart(function, &function->instructions[i]);
      for (int r = 0; r < uses.read_count; r++)
        arrput(implications, ((Implication){uses.reads[r], uses.writes[w]}));
    }
  }
  spread_marks(varies, arrlenu(function->registers), implications);
  return varies;
}

/* The start of a loop is left out: a barrier there would be paid each time round. */
static bool *find_joins(const PtxFunction *function) {
  bool *varies = find_varying(function), *is_join = BY_INSTRUCTION(function, bool);
  PtxFlow flow = ptx_flow_build(function);
  for (int i = 0; i < code_length(function); i++) {
    const PtxInstruction *branch = &function->instructions[i];
    int target = branch_target(function, branch);
    bool may_part = branch->opcode == PTX_OP_BRX ||
                    (target != PTX_NONE && branch->guard != PTX_NONE && varies[branch->guard]);
    int join = may_part ? ptx_reconvergence(&flow, i) : PTX_NONE;
    if (join != PTX_NONE && join > i) is_join[join] = true;
    if (target != PTX_NONE && target <= i) is_join[target] = false;
  }
  ptx_flow_free(&flow);
  free(varies);
  return is_join;
}

/* ptxas clears and sets a barrier before the branch, and waits at the join. A warp runs each of the
 * three once for each time that it comes to the join, so they all go there. */
void add_convergence(const Lowering *lowering) {
  static const OpClass prologue[] = {OP_INT_MAD, OP_SIMPLE},
                       barrier[] = {OP_BRANCH, OP_SIMPLE, OP_SIMPLE};
  PtxFunction *function = lowering->function;
  bool *is_join = find_joins(function);
  PtxInstruction *code = NULL;
  int *moved_to = BY_INSTRUCTION(function, int);
  for (size_t n = 0; function->is_kernel && n < COUNT_OF(prologue); n++)
    arrput(code, make_step(lowering, function->instructions, prologue[n], 0));
  for (int i = 0; i < code_length(function); i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    moved_to[i] = (int)arrlen(code);
    bool ends = instruction->guard == PTX_NONE &&
                (instruction->opcode == PTX_OP_RET || instruction->opcode == PTX_OP_EXIT);
    for (size_t n = 0; is_join[i] && !ends && n < COUNT_OF(barrier); n++)
      arrput(code, make_step(lowering, instruction, barrier[n], 0));
    arrput(code, *instruction);
  }
  ptx_replace_code(function, code, moved_to);
  free(moved_to);
  free(is_join);
}
