#include "csim/lower/code.h"

#include "csim/ptx/flow.h"

static void add_mentions(PtxOperand *operands, int count, Mentions *mentions) {
  for (PtxOperand *operand = operands; operand < operands + count; operand++) {
    if (operand->count) add_mentions(operand->elements, operand->count, mentions);
    if (operand->kind == PTX_OPERAND_REGISTER) mentions->at[mentions->count++] = operand;
  }
}

void find_mentions(const PtxInstruction *instruction, Mentions *mentions) {
  mentions->count = 0;
  add_mentions(instruction->operands, instruction->operand_count, mentions);
}

static unsigned unused_bits(PtxType type) { return 64 - 8 * MIN(ptx_type_bytes(type), 8); }

PtxOperand immediate_operand(uint64_t value, PtxType type) {
  return (PtxOperand){PTX_OPERAND_IMMEDIATE, type,
                      .value = value & UINT64_MAX >> unused_bits(type)};
}

int64_t signed_value(const PtxOperand *immediate) {
  unsigned unused = unused_bits(immediate->type);
  return (int64_t)(immediate->value << unused) >> unused;
}

int add_register_like(const Lowering *lowering, int reg) {
  PtxRegister model = lowering->function->registers[reg];
  int fresh = ptx_add_register(lowering->module, lowering->function, "%t", model.type);
  lowering->function->registers[fresh].is_narrow = model.is_narrow;
  return fresh;
}

PtxInstruction instruction_at(const Lowering *lowering, const PtxInstruction *origin,
                              const char *mnemonic, int operand_count) {
  PtxInstruction instruction = ptx_make_instruction(lowering->module, mnemonic, operand_count);
  instruction.line = origin->line;
  instruction.source = origin->source;
  return instruction;
}

bool uses_carry(const PtxInstruction *instruction) {
  return ptx_has(instruction, PTX_MOD_CC) || ptx_reads_carry(instruction);
}

bool reads_clock(const PtxOperand *operands, int count) {
  for (const PtxOperand *operand = operands; operand < operands + count; operand++) {
    if (operand->kind == PTX_OPERAND_SPECIAL && operand->index >= PTX_SREG_CLOCK) return true;
    if (operand->count && reads_clock(operand->elements, operand->count)) return true;
  }
  return false;
}

bool is_pure(const PtxFunction *function, const PtxInstruction *instruction) {
  if (ptx_opcode_effect(instruction->opcode) != PTX_EFFECT_PURE)
    return reads_constant_bank(function, instruction);
  return !uses_carry(instruction) &&
         !reads_clock(instruction->operands, instruction->operand_count);
}

bool is_weak(const PtxInstruction *access) {
  return !ptx_modifier_among(access, PTX_MOD_VOLATILE, PTX_MOD_MMIO) &&
         !ptx_has(access, PTX_MOD_CV);
}

bool reads_constant_bank(const PtxFunction *function, const PtxInstruction *instruction) {
  if (instruction->opcode != PTX_OP_LD || !is_weak(instruction)) return false;
  const PtxOperand *address = &instruction->operands[1], *base = address->elements;
  if (base->kind != PTX_OPERAND_VARIABLE) return false;
  const PtxVariable *variable = base->variable;
  bool is_in_bank = variable->space == PTX_SPACE_CONST ||
                    (function->is_kernel && ptx_is_parameter(function, variable));
  uint64_t offset = address->value + base->value;
  unsigned bytes = ptx_type_bytes(instruction->types[0]) * (unsigned)instruction->vector;
  return is_in_bank && offset < variable->bytes && offset + bytes <= variable->bytes &&
         offset % bytes == 0 && variable->alignment % bytes == 0;
}

bool is_plain_load(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_LD && is_weak(instruction) &&
         instruction->space != PTX_SPACE_PARAM;
}

bool is_integer(const PtxInstruction *instruction, PtxOpcode opcode) {
  PtxType type = instruction->types[0];
  bool is_word = type == PTX_B32 || type == PTX_U32 || type == PTX_S32;
  bool is_long = type == PTX_B64 || type == PTX_U64 || type == PTX_S64;
  return instruction->opcode == opcode && (is_word || is_long) &&
         !ptx_has(instruction, PTX_MOD_CC) && !ptx_has(instruction, PTX_MOD_SAT) &&
         (opcode == PTX_OP_SETP || !ptx_has(instruction, PTX_MOD_HI));
}

bool has_wide_result(const PtxFunction *function, const PtxInstruction *instruction) {
  if (!is_register(&instruction->operands[0])) return false;
  const PtxRegister *result = &function->registers[instruction->operands[0].index];
  return ptx_type_bytes(result->type) == 8 && !result->is_narrow;
}

bool is_copy(const PtxFunction *function, const PtxInstruction *instruction) {
  const PtxOperand *operands = instruction->operands;
  return instruction->opcode == PTX_OP_MOV && is_register(&operands[0]) &&
         is_register(&operands[1]) &&
         function->registers[operands[0].index].type == function->registers[operands[1].index].type;
}

PtxOperand *address_of(const PtxInstruction *instruction) {
  if (ptx_opcode_timing(instruction->opcode) != PTX_TIMING_MEMORY) return NULL;
  return &instruction->operands[instruction->operands[0].kind != PTX_OPERAND_ADDRESS];
}

int branch_target(const PtxFunction *function, const PtxInstruction *instruction) {
  if (instruction->opcode != PTX_OP_BRA) return PTX_NONE;
  return function->labels[instruction->operands[0].index].target;
}

bool *find_targets(const PtxFunction *function) {
  bool *is_target = BY_INSTRUCTION(function, bool);
  for (int i = 0; i < code_length(function); i++) {
    PtxOperand *labels;
    for (int n = ptx_branch_labels(&function->instructions[i], &labels); n--;)
      is_target[function->labels[labels[n].index].target] = true;
  }
  return is_target;
}

static void pin(bool *is_pinned, PtxVariable **variables) {
  for (int i = 0; i < arrlen(variables); i++)
    if (variables[i]->space == PTX_SPACE_REG) is_pinned[variables[i]->reg] = true;
}

bool *find_pinned(const PtxFunction *function) {
  bool *is_pinned = BY_REGISTER(function, bool);
  pin(is_pinned, function->parameters);
  pin(is_pinned, function->results);
  return is_pinned;
}

/* A .pragma belongs to its block, so the next instruction takes it over. */
void sweep(PtxFunction *function) {
  PtxInstruction *code = NULL;
  int *moved_to = BY_INSTRUCTION(function, int);
  const char *pragma = NULL;
  for (int i = 0; i < code_length(function); i++) {
    PtxInstruction instruction = function->instructions[i];
    moved_to[i] = (int)arrlen(code);
    if (instruction.pragma) pragma = instruction.pragma;
    if (!instruction.mnemonic) continue;
    instruction.pragma = pragma;
    pragma = NULL;
    arrput(code, instruction);
  }
  ptx_replace_code(function, code, moved_to);
  free(moved_to);
}

void spread_marks(bool *marks, size_t count, Implication *implications) {
  /* Each mark's implications form a list, whose links are one more than an index. */
  int *first = xcalloc(count + 1, sizeof *first), *work = NULL;
  int *next = xcalloc(arrlenu(implications) + 1, sizeof *next);
  for (int i = 0; i < arrlen(implications); i++) {
    next[i] = first[implications[i].from];
    first[implications[i].from] = i + 1;
  }
  for (size_t i = 0; i < count; i++)
    if (marks[i]) arrput(work, (int)i);
  while (arrlen(work))
    for (int link = first[arrpop(work)]; link; link = next[link - 1]) {
      int to = implications[link - 1].to;
      if (!marks[to]) arrput(work, to);
      marks[to] = true;
    }
  arrfree(work);
  arrfree(implications);
  free(next);
  free(first);
}
