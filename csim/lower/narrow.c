/* Finds the 64-bit registers whose high halves cannot matter. Most are shared addresses, which
 * clang computes in 64 bits and the machine in 32. */
#include "csim/lower/code.h"
#include "csim/lower/steps.h"

/* Whether the low half of its result comes from the low halves of its sources. */
static bool keeps_halves_apart(const PtxInstruction *instruction) {
  static const PtxOpcode opcodes[] = {PTX_OP_ADD, PTX_OP_SUB,  PTX_OP_MUL, PTX_OP_MAD, PTX_OP_NEG,
                                      PTX_OP_AND, PTX_OP_OR,   PTX_OP_XOR, PTX_OP_NOT, PTX_OP_SHL,
                                      PTX_OP_MOV, PTX_OP_SELP, PTX_OP_CVT, PTX_OP_CVTA};
  for (size_t i = 0; i < COUNT_OF(opcodes); i++)
    if (is_integer(instruction, opcodes[i]))
      return is_register(&instruction->operands[0]) && !ptx_is_float(instruction->operands[1].type);
  return false;
}

static bool reads_low_half(const PtxInstruction *instruction, const PtxOperand *operand) {
  const PtxOperand *address = address_of(instruction);
  if (address && operand == address->elements)
    return instruction->space != PTX_SPACE_GENERIC && instruction->space != PTX_SPACE_GLOBAL;
  if (instruction->opcode == PTX_OP_CVT && !ptx_has(instruction, PTX_MOD_SAT) &&
      !ptx_is_float(instruction->types[0]) && !ptx_is_float(operand->type) &&
      ptx_type_bytes(instruction->types[0]) <= 4)
    return true;
  if (instruction->opcode == PTX_OP_CVTA) return instruction->space != PTX_SPACE_GLOBAL;
  return operand->type && ptx_type_bytes(operand->type) <= 4;
}

void find_narrow_registers(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  bool *is_wide = find_pinned(function);
  Implication *implications = NULL;
  for (int i = 0; i < code_length(function); i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    bool is_apart = keeps_halves_apart(instruction);
    Mentions mentions;
    find_mentions(instruction, &mentions);
    for (int n = 0; n < mentions.count; n++) {
      const PtxOperand *operand = mentions.at[n];
      if (!operand->is_written && reads_low_half(instruction, operand)) continue;
      if (!is_apart)
        is_wide[operand->index] |= !operand->is_written || ptx_type_bytes(operand->type) == 8;
      else if (!operand->is_written)
        arrput(implications, ((Implication){instruction->operands[0].index, operand->index}));
    }
  }
  spread_marks(is_wide, arrlenu(function->registers), implications);
  for (int reg = 0; reg < arrlen(function->registers); reg++)
    function->registers[reg].is_narrow =
        !is_wide[reg] && ptx_type_bytes(function->registers[reg].type) == 8;
  free(is_wide);
}
