/* Writes instructions and their operands. */
#include <inttypes.h>

#include "csim/ptx/ptx.h"

static void print_immediate(const PtxOperand *operand, FILE *out) {
  unsigned bytes = ptx_type_bytes(operand->type), unused = bytes < 8 ? 64 - 8 * bytes : 0;
  if (operand->type == PTX_F32)
    fprintf(out, "0f%08" PRIX64, operand->value);
  else if (operand->type == PTX_F64)
    fprintf(out, "0d%016" PRIX64, operand->value);
  else
    fprintf(out, "%" PRId64, (int64_t)(operand->value << unused) >> unused);
}

static void print_operand(const PtxFunction *function, const PtxOperand *operand, FILE *out);

static void print_operands(const PtxFunction *function, const PtxOperand *operands, int count,
                           const char *separator, FILE *out) {
  for (int i = 0; i < count; i++) {
    if (i) fputs(separator, out);
    print_operand(function, &operands[i], out);
  }
}

static void print_offset(uint64_t offset, FILE *out) {
  if (offset) fprintf(out, "+%" PRId64, (int64_t)offset);
}

static void print_group(const PtxFunction *function, const PtxOperand *group, const char *brackets,
                        FILE *out) {
  fputc(brackets[0], out);
  print_operands(function, group->elements, group->count, ", ", out);
  print_offset(group->value, out);
  fputc(brackets[1], out);
}

static void print_register(const PtxFunction *function, const PtxOperand *operand, FILE *out) {
  if (operand->is_negated) fputc(operand->type == PTX_PRED ? '!' : '-', out);
  fputs(function->registers[operand->index].name, out);
  if (operand->selector) fprintf(out, ".%s", operand->selector);
}

static void print_operand(const PtxFunction *function, const PtxOperand *operand, FILE *out) {
  switch (operand->kind) {
    case PTX_OPERAND_REGISTER: print_register(function, operand, out); break;
    case PTX_OPERAND_SPECIAL: fputs(ptx_special_name((PtxSpecial)operand->index), out); break;
    case PTX_OPERAND_IMMEDIATE: print_immediate(operand, out); break;
    case PTX_OPERAND_FUNCTION: fputs(operand->function->name, out); break;
    case PTX_OPERAND_LABEL: fputs(function->labels[operand->index].name, out); break;
    case PTX_OPERAND_SINK: fputc('_', out); break;
    case PTX_OPERAND_ADDRESS:
    case PTX_OPERAND_IMAGE: print_group(function, operand, "[]", out); break;
    case PTX_OPERAND_VECTOR: print_group(function, operand, "{}", out); break;
    case PTX_OPERAND_LIST: print_group(function, operand, "()", out); break;
    case PTX_OPERAND_PAIR: print_operands(function, operand->elements, 2, "|", out); break;
    case PTX_OPERAND_VARIABLE:
      fputs(operand->variable->name, out);
      print_offset(operand->value, out);
  }
}

static void print_prototype_list(const PtxOperand *list, FILE *out) {
  fputc('(', out);
  for (int i = 0; i < list->count; i++) {
    const PtxOperand *actual = &list->elements[i];
    const PtxVariable *variable = actual->kind == PTX_OPERAND_VARIABLE ? actual->variable : NULL;
    if (i) fputs(", ", out);
    if (!variable)
      fprintf(out, ".reg .%s _", ptx_type_name(actual->type));
    else if (!variable->is_array)
      fprintf(out, ".param .%s _", ptx_type_name(variable->type));
    else
      fprintf(out, ".param .align %u .b8 _[%" PRIu64 "]", variable->alignment, variable->bytes);
  }
  fputc(')', out);
}

/* An indirect jump names a table, which is declared in a scope around just that jump. */
static void open_table(const PtxFunction *function, const PtxInstruction *jump, FILE *out) {
  const PtxOperand *operands = jump->operands;
  if (jump->opcode == PTX_OP_BRX) {
    fputs("{ $table: .branchtargets ", out);
    print_operands(function, operands[1].elements, operands[1].count, ", ", out);
  } else {
    fputs("{ $table: .callprototype ", out);
    if (operands[0].count) print_prototype_list(&operands[0], out);
    fputs(" _ ", out);
    print_prototype_list(&operands[2], out);
  }
  fputs("; ", out);
}

void ptx_print_instruction(const PtxFunction *function, const PtxInstruction *instruction,
                           FILE *out) {
  const PtxOperand *operands = instruction->operands;
  bool is_call = instruction->opcode == PTX_OP_CALL, is_brx = instruction->opcode == PTX_OP_BRX;
  bool has_table = is_brx || (is_call && operands[1].kind != PTX_OPERAND_FUNCTION);
  if (instruction->opcode == PTX_OP_STEP) fputs("// ", out);
  if (has_table) open_table(function, instruction, out);
  if (instruction->guard != PTX_NONE)
    fprintf(out, "@%s%s ", instruction->is_guard_negated ? "!" : "",
            function->registers[instruction->guard].name);
  fputs(instruction->mnemonic, out);
  int first = is_call && !operands[0].count, end = instruction->operand_count - is_brx;
  if (end) fputc(' ', out);
  print_operands(function, operands + first, end - first, ", ", out);
  fputs(has_table ? ", $table; }" : ";", out);
}
