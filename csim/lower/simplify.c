/* Rewrites each instruction by what is known of its operands. Every rewrite is exact. */
#include <string.h>
#include <xxhash.h>

#include "csim/lower/steps.h"
#include "csim/lower/values.h"

enum { MAX_OFFSET = 1 << 23 }; /* an address's offset has 24 bits and a sign */

typedef struct {
  const Lowering *lowering;
  Values values;
  struct {
    uint64_t key;
    int value;
  } *computed; /* stb_ds map, from the hash of an expression to where it last was */
} Simplifier;

static void replace(PtxInstruction *instruction, PtxInstruction other) {
  other.guard = instruction->guard;
  other.is_guard_negated = instruction->is_guard_negated;
  other.discards_old = instruction->discards_old;
  other.pragma = instruction->pragma;
  *instruction = other;
}

static void become(const Simplifier *simplifier, PtxInstruction *instruction, const char *mnemonic,
                   PtxOperand source) {
  PtxInstruction move = instruction_at(simplifier->lowering, instruction, mnemonic, 2);
  move.operands[0] = instruction->operands[0];
  move.operands[1] = source;
  move.operands[0].type = move.operands[1].type = move.types[0];
  replace(instruction, move);
}

static void become_move(const Simplifier *simplifier, PtxInstruction *instruction,
                        PtxOperand source) {
  static const char *const moves[] = {
      [1] = "mov.pred", [2] = "mov.b16", [4] = "mov.b32", [8] = "mov.b64"};
  PtxType type = simplifier->values.function->registers[instruction->operands[0].index].type;
  if (type == PTX_PRED || (ptx_type_bytes(type) > 1 && ptx_type_bytes(type) <= 8))
    become(simplifier, instruction, moves[ptx_type_bytes(type)], source);
}

static int past_copy(const Values *values, int reg) {
  const PtxInstruction *move = values_definition(values, reg);
  return move && is_copy(values->function, move) ? move->operands[1].index : reg;
}

static bool takes_immediates(const PtxInstruction *instruction) {
  static const bool takes[PTX_OPCODE_COUNT] = {
      [PTX_OP_ADD] = true, [PTX_OP_SUB] = true, [PTX_OP_MUL] = true,  [PTX_OP_MAD] = true,
      [PTX_OP_FMA] = true, [PTX_OP_DIV] = true, [PTX_OP_REM] = true,  [PTX_OP_MIN] = true,
      [PTX_OP_MAX] = true, [PTX_OP_AND] = true, [PTX_OP_OR] = true,   [PTX_OP_XOR] = true,
      [PTX_OP_SHL] = true, [PTX_OP_SHR] = true, [PTX_OP_SETP] = true, [PTX_OP_SELP] = true,
      [PTX_OP_MOV] = true, [PTX_OP_CVT] = true, [PTX_OP_ST] = true};
  return takes[instruction->opcode] &&
         (ptx_is_float(instruction->types[0]) ? instruction->opcode != PTX_OP_CVT : true);
}

static void take_immediate(const Values *values, PtxOperand *operand) {
  const PtxInstruction *move = values_source(values, operand);
  if (!move || move->opcode != PTX_OP_MOV || !is_register(&move->operands[0]) ||
      !is_immediate(&move->operands[1]))
    return;
  PtxType type = operand->type;
  bool has_literals = type == PTX_B32 || type == PTX_U32 || type == PTX_S32 || type == PTX_F32 ||
                      ptx_type_bytes(type) == 8;
  if (has_literals && ptx_type_bytes(type) == ptx_type_bytes(move->types[0]))
    *operand = immediate_operand(move->operands[1].value, type);
}

static void propagate(const Values *values, PtxInstruction *instruction) {
  Mentions mentions;
  find_mentions(instruction, &mentions);
  for (int n = 0; n < mentions.count; n++)
    if (!mentions.at[n]->is_written)
      mentions.at[n]->index = past_copy(values, mentions.at[n]->index);
  for (int i = 1; takes_immediates(instruction) && i < instruction->operand_count; i++)
    take_immediate(values, &instruction->operands[i]);
}

/* Returns false if the instruction can go, because it never runs. One that discards its register's
 * older value stays, to end that value's life. */
static bool simplify_guard(const Values *values, PtxInstruction *instruction) {
  while (instruction->guard != PTX_NONE) {
    const PtxInstruction *source = values_definition(values, instruction->guard);
    if (!source || (source->opcode != PTX_OP_MOV && source->opcode != PTX_OP_NOT)) break;
    const PtxOperand *operand = &source->operands[1];
    bool negates = instruction->is_guard_negated != (source->opcode == PTX_OP_NOT);
    if (is_register(operand)) {
      instruction->guard = operand->index;
      instruction->is_guard_negated = negates;
    } else if (is_immediate(operand) && (operand->value != 0) != negates) {
      instruction->guard = PTX_NONE;
      instruction->is_guard_negated = instruction->discards_old = false;
    } else {
      return !is_immediate(operand) || instruction->discards_old;
    }
  }
  return true;
}

static bool adds_immediate(const PtxInstruction *instruction) {
  return instruction && is_integer(instruction, PTX_OP_ADD) &&
         is_register(&instruction->operands[1]) && is_immediate(&instruction->operands[2]);
}

static bool can_name(const PtxFunction *function, const PtxInstruction *access,
                     const PtxOperand *symbol) {
  if (symbol->kind != PTX_OPERAND_VARIABLE || symbol->variable->space != access->space)
    return false;
  if (access->space != PTX_SPACE_PARAM) return access->space != PTX_SPACE_GLOBAL;
  return function->is_kernel && ptx_is_parameter(function, symbol->variable);
}

static void simplify_address(const Values *values, const PtxInstruction *access,
                             PtxOperand *address) {
  PtxOperand *base = address->elements;
  /* Outside these spaces an address does not wrap round at 32 bits, as a sum of words does. */
  bool wraps = access->space == PTX_SPACE_SHARED || access->space == PTX_SPACE_LOCAL;
  const PtxInstruction *source = values_source(values, base);
  if (adds_immediate(source) && (wraps || ptx_type_bytes(source->types[0]) == 8)) {
    uint64_t offset = address->value + (uint64_t)signed_value(&source->operands[2]);
    if (offset + MAX_OFFSET >= 2 * (uint64_t)MAX_OFFSET) return;
    address->value = offset;
    base->index = source->operands[1].index;
    source = values_source(values, base);
  }
  if (!source || source->opcode != PTX_OP_MOV || !is_register(&source->operands[0]) ||
      !can_name(values->function, access, &source->operands[1]) ||
      (access->space == PTX_SPACE_CONST && ptx_type_bytes(source->types[0]) != 8))
    return;
  address->value += source->operands[1].value;
  *base = (PtxOperand){PTX_OPERAND_VARIABLE, base->type, .variable = source->operands[1].variable};
}

static uint64_t extended(const PtxOperand *immediate) {
  bool is_signed = ptx_type_kind(immediate->type) == PTX_KIND_SIGNED;
  return is_signed ? (uint64_t)signed_value(immediate) : immediate->value;
}

static bool holds(const PtxInstruction *comparison, uint64_t a, uint64_t b) {
  PtxModifier relation = ptx_modifier_among(comparison, PTX_MOD_EQ, PTX_MOD_HS);
  bool is_signed = ptx_type_kind(comparison->types[0]) == PTX_KIND_SIGNED;
  bool is_less = is_signed ? (int64_t)a < (int64_t)b : a < b;
  switch (relation) {
    case PTX_MOD_EQ: return a == b;
    case PTX_MOD_NE: return a != b;
    case PTX_MOD_LT: return is_less;
    case PTX_MOD_LE: return is_less || a == b;
    case PTX_MOD_GT: return !is_less && a != b;
    default: return !is_less;
  }
}

/* For an instruction on integers whose sources are immediates. */
static bool evaluate(const PtxInstruction *instruction, uint64_t *result) {
  const PtxOperand *operands = instruction->operands;
  uint64_t a = extended(&operands[1]), b = extended(&operands[instruction->operand_count - 1]);
  switch (instruction->opcode) {
    case PTX_OP_ADD: *result = a + b; return true;
    case PTX_OP_SUB: *result = a - b; return true;
    case PTX_OP_MUL: *result = a * b; return true;
    case PTX_OP_MAD: *result = a * extended(&operands[2]) + b; return true;
    case PTX_OP_AND: *result = a & b; return true;
    case PTX_OP_OR: *result = a | b; return true;
    case PTX_OP_XOR: *result = a ^ b; return true;
    case PTX_OP_SHL: *result = b < 64 ? a << b : 0; return true;
    case PTX_OP_CVT: *result = a; return !ptx_is_float(operands[1].type);
    case PTX_OP_SETP:
      *result = holds(instruction, a, b);
      return instruction->operand_count == 3 &&
             ptx_modifier_among(instruction, PTX_MOD_EQ, PTX_MOD_GE);
    default: return false;
  }
}

static void simplify_integer(const Simplifier *simplifier, PtxInstruction *instruction) {
  const Values *values = &simplifier->values;
  PtxOperand *operands = instruction->operands;
  PtxType type = values->function->registers[operands[0].index].type;
  bool is_constant = type == PTX_PRED || ptx_type_bytes(type) == ptx_type_bytes(operands[0].type);
  for (int i = 1; i < instruction->operand_count; i++) is_constant &= is_immediate(&operands[i]);
  uint64_t result;
  if (is_constant && evaluate(instruction, &result))
    return become_move(simplifier, instruction, immediate_operand(result, type));
  if (instruction->opcode == PTX_OP_ADD && is_immediate(&operands[1])) {
    PtxOperand first = operands[1];
    operands[1] = operands[2];
    operands[2] = first;
  }
  if (!adds_immediate(instruction)) return;
  const PtxInstruction *source = values_source(values, &operands[1]);
  if (adds_immediate(source) && source >= values->function->instructions + values->run_start) {
    operands[1].index = source->operands[1].index;
    operands[2] =
        immediate_operand(operands[2].value + source->operands[2].value, operands[2].type);
  }
  if (!operands[2].value) become_move(simplifier, instruction, operands[1]);
}

static bool is_same_operand(const PtxOperand *a, const PtxOperand *b) {
  if (a->kind != b->kind || a->is_negated != b->is_negated || a->index != b->index ||
      a->value != b->value || a->count != b->count)
    return false;
  for (int i = 0; i < a->count; i++)
    if (!is_same_operand(&a->elements[i], &b->elements[i])) return false;
  return a->count || a->variable == b->variable;
}

static uint64_t hash_operands(const PtxOperand *operands, int count, uint64_t hash) {
  for (const PtxOperand *at = operands; at < operands + count; at++) {
    bool is_variable = at->kind == PTX_OPERAND_VARIABLE;
    uint64_t fields[] = {at->kind, (uint64_t)(is_variable ? at->variable->index : at->index),
                         at->value};
    hash = XXH3_64bits_withSeed(fields, sizeof fields, hash);
    if (at->count) hash = hash_operands(at->elements, at->count, hash);
  }
  return hash;
}

/* Compilers have done this across blocks already, and have undone it where that saves registers. */
static void reuse_result(Simplifier *simplifier, int index) {
  const Values *values = &simplifier->values;
  PtxInstruction *code = values->function->instructions, *instruction = &code[index];
  uint64_t hash = hash_operands(instruction->operands + 1, instruction->operand_count - 1,
                                XXH3_64bits(instruction->mnemonic, strlen(instruction->mnemonic)));
  int before =
      hmgeti(simplifier->computed, hash) < 0 ? PTX_NONE : hmget(simplifier->computed, hash);
  const PtxInstruction *earlier = before >= values->run_start ? &code[before] : NULL;
  const PtxRegister *registers = values->function->registers;
  bool is_same =
      earlier && values_definition(values, earlier->operands[0].index) == earlier &&
      !strcmp(earlier->mnemonic, instruction->mnemonic) &&
      registers[earlier->operands[0].index].type == registers[instruction->operands[0].index].type;
  for (int i = 1; is_same && i < instruction->operand_count; i++)
    is_same = is_same_operand(&earlier->operands[i], &instruction->operands[i]);
  if (is_same)
    become_move(simplifier, instruction,
                register_operand(earlier->operands[0].index, PTX_NO_TYPE, false));
  else if (instruction->guard == PTX_NONE)
    hmput(simplifier->computed, hash, index);
}

/* Keeps the result, and compares as `comparison` does but with the opposite answer. */
static void become_opposite(const Simplifier *simplifier, PtxInstruction *inversion,
                            const PtxInstruction *comparison) {
  static const PtxModifier opposites[][2] = {
      {PTX_MOD_EQ, PTX_MOD_NE}, {PTX_MOD_LT, PTX_MOD_GE}, {PTX_MOD_LE, PTX_MOD_GT}};
  for (size_t i = 0; i < 2 * COUNT_OF(opposites); i++) {
    if (!ptx_has(comparison, opposites[i / 2][i % 2])) continue;
    const char *mnemonic = ptx_format(simplifier->lowering->module, "setp.%s.%s",
                                      ptx_modifier_name(opposites[i / 2][!(i % 2)]),
                                      ptx_type_name(comparison->types[0]));
    PtxInstruction opposite = instruction_at(simplifier->lowering, comparison, mnemonic, 3);
    opposite.operands[0] = inversion->operands[0];
    opposite.operands[1] = comparison->operands[1];
    opposite.operands[2] = comparison->operands[2];
    replace(inversion, opposite);
  }
}

static void simplify_instruction(Simplifier *simplifier, int index) {
  const Values *values = &simplifier->values;
  PtxInstruction *instruction = &values->function->instructions[index];
  PtxOperand *operands = instruction->operands, *address = address_of(instruction);
  if (!simplify_guard(values, instruction)) return drop(instruction);
  propagate(values, instruction);
  if (address) simplify_address(values, instruction, address);
  if (!is_pure(values->function, instruction) || !is_register(&operands[0])) return;
  /* A global address and its generic one are the same number. */
  if (instruction->opcode == PTX_OP_CVTA && instruction->space == PTX_SPACE_GLOBAL &&
      is_register(&operands[1]))
    become_move(simplifier, instruction, operands[1]);
  const PtxInstruction *inverted =
      instruction->opcode == PTX_OP_NOT ? values_source(values, &operands[1]) : NULL;
  if (inverted && is_integer(inverted, PTX_OP_SETP) && inverted->operand_count == 3 &&
      is_register(&inverted->operands[0]) && values->read_count[operands[1].index] == 1)
    become_opposite(simplifier, instruction, inverted);
  if (is_integer(instruction, instruction->opcode)) simplify_integer(simplifier, instruction);
  if (instruction->opcode != PTX_OP_MOV || instruction->operands[1].kind == PTX_OPERAND_SPECIAL)
    reuse_result(simplifier, index);
}

void simplify(const Lowering *lowering) {
  split_values(lowering);
  Simplifier simplifier = {lowering, .values = values_begin(lowering->function)};
  for (int i = 0; i < code_length(lowering->function); i++) {
    values_enter(&simplifier.values, i);
    simplify_instruction(&simplifier, i);
    values_leave(&simplifier.values, i);
  }
  hmfree(simplifier.computed);
  values_end(&simplifier.values);
  sweep(lowering->function);
  remove_dead_code(lowering);
  lay_out(lowering);
}
