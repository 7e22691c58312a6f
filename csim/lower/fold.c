/* Instruction selection. Where a machine instruction does the work of an operand's definition too,
 * a folded copy of that definition goes in front of it. The original then often has no reader. */
#include "csim/lower/steps.h"
#include "csim/lower/values.h"

enum { MAX_DEPTH = 4 }; /* of definitions folded into one another */

typedef struct {
  uint64_t value, bytes;
} Literal;

typedef struct {
  const Lowering *lowering;
  Values values;
  PtxInstruction *code, *bundle; /* stb_ds arrays: the new code, and the folded ones in hand */
  bool has_room;                 /* for a constant or an immediate; an instruction holds one */
  struct {
    Literal key;
    int value;
  } *literals; /* stb_ds map to the register that has held it since the last jump target */
} Folder;

static bool is_wide(const Folder *folder, const PtxInstruction *instruction) {
  return has_wide_result(folder->values.function, instruction);
}

static bool is_logic(const PtxInstruction *instruction) {
  PtxOpcode opcode = instruction->opcode;
  return opcode == PTX_OP_AND || opcode == PTX_OP_OR || opcode == PTX_OP_XOR;
}

static bool is_sum(const PtxInstruction *instruction) {
  return is_integer(instruction, PTX_OP_ADD) || is_integer(instruction, PTX_OP_SUB);
}

/* The constant bank also holds the launch's shape, and the addresses of variables. */
static bool is_constant(const PtxFunction *function, const PtxInstruction *instruction) {
  if (instruction->opcode != PTX_OP_MOV) return reads_constant_bank(function, instruction);
  const PtxOperand *source = &instruction->operands[1];
  if (source->kind == PTX_OPERAND_VARIABLE) return source->variable->space != PTX_SPACE_LOCAL;
  if (source->kind != PTX_OPERAND_SPECIAL) return is_immediate(source);
  return ptx_is_launch_shape(source->index);
}

static bool is_on_chip_symbol(const PtxInstruction *instruction) {
  if (!instruction || instruction->opcode != PTX_OP_MOV) return false;
  const PtxOperand *source = &instruction->operands[1];
  return source->kind == PTX_OPERAND_VARIABLE && source->variable->space != PTX_SPACE_GLOBAL;
}

/* A load of a byte or a half fills the rest of its register. */
static bool is_loaded_as(const Values *values, const PtxOperand *operand, unsigned bytes) {
  if (!is_register(operand) || operand->index >= values->register_count) return false;
  int index = values->last_write[operand->index];
  const PtxInstruction *load = index == PTX_NONE ? NULL : &values->function->instructions[index];
  return load && load->opcode == PTX_OP_LD && ptx_type_bytes(load->types[0]) <= bytes;
}

static bool converts_integers(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_CVT && !ptx_is_float(instruction->types[0]) &&
         !ptx_is_float(instruction->types[1]) && !ptx_has(instruction, PTX_MOD_SAT) &&
         is_register(&instruction->operands[1]);
}

/* It only gives another name to bits that are in registers already, or to zeros. */
static bool only_renames(const Folder *folder, const PtxInstruction *instruction) {
  const PtxOperand *operands = instruction->operands;
  if (instruction->opcode == PTX_OP_MOV)
    return operands[0].count || operands[1].count ? ptx_type_bytes(instruction->types[0]) == 8
                                                  : is_register(&operands[1]);
  if (instruction->opcode == PTX_OP_AND && is_immediate(&operands[2]))
    return (operands[2].value == UINT8_MAX && is_loaded_as(&folder->values, &operands[1], 1)) ||
           (operands[2].value == UINT32_MAX && instruction->types[0] == PTX_B64);
  if (!converts_integers(instruction)) return false;
  unsigned from = ptx_type_bytes(instruction->types[1]);
  if (from >= ptx_type_bytes(instruction->types[0])) return true;
  if (from < 4) return is_loaded_as(&folder->values, &operands[1], from);
  return instruction->types[1] == PTX_U32 || !is_wide(folder, instruction);
}

static bool takes_signs(const PtxInstruction *instruction) {
  PtxTiming timing = ptx_opcode_timing(instruction->opcode);
  return timing <= PTX_TIMING_SFU || instruction->opcode == PTX_OP_SETP ||
         instruction->opcode == PTX_OP_CVT || instruction->opcode == PTX_OP_NEG ||
         (instruction->opcode == PTX_OP_SELP && instruction->types[0] == PTX_F32);
}

/* A sign or an inversion that the reader applies to its operand. */
static bool only_modifies(const PtxInstruction *reader, const PtxInstruction *source) {
  if (source->opcode == PTX_OP_NOT) return is_logic(reader) || source->types[0] == PTX_PRED;
  if (source->opcode != PTX_OP_NEG && source->opcode != PTX_OP_ABS) return false;
  if (ptx_is_float(source->types[0])) return takes_signs(reader);
  return source->opcode == PTX_OP_NEG && is_sum(reader);
}

static bool may_contract(const PtxInstruction *instruction) {
  return ptx_is_float(instruction->types[0]) &&
         !ptx_modifier_among(instruction, PTX_MOD_RN, PTX_MOD_RP);
}

static bool shifts_by_immediate(const PtxInstruction *instruction) {
  return is_integer(instruction, PTX_OP_SHL) && is_immediate(&instruction->operands[2]);
}

/* How much is gained if one machine instruction does both; 0 if none can. */
static int fusion_worth(const Folder *folder, const PtxInstruction *reader,
                        const PtxInstruction *source) {
  if (!source || !is_register(&source->operands[0])) return 0;
  bool is_only_reader = folder->values.read_count[source->operands[0].index] == 1;
  if (is_sum(reader)) { /* IMAD.WIDE, IMAD, LEA and IADD3 */
    if (is_integer(source, PTX_OP_MUL) && ptx_has(source, PTX_MOD_WIDE) && is_wide(folder, reader))
      return reader->opcode == PTX_OP_ADD ? 4 : 0;
    if (is_integer(source, PTX_OP_MUL) || shifts_by_immediate(source))
      return is_only_reader ? 3 : 1;
    if (converts_integers(source) && source->types[1] == PTX_S32 && is_wide(folder, source))
      return 1;
    return is_sum(source) && is_only_reader ? 2 : 0;
  }
  if (reader->opcode == PTX_OP_ADD || reader->opcode == PTX_OP_SUB) /* FFMA */
    return source->opcode == PTX_OP_MUL && may_contract(reader) && may_contract(source) &&
                   !ptx_has(source, PTX_MOD_SAT)
               ? 1 + is_only_reader
               : 0;
  if (!is_only_reader) return 0;
  if (is_logic(reader)) /* LOP3, and a comparison's own and, or or xor */
    return (source->opcode == PTX_OP_SETP && source->operand_count == 3) ? 2 : is_logic(source);
  if (reader->opcode == PTX_OP_SETP) /* LOP3 says whether its result is zero */
    return is_integer(source, PTX_OP_AND) && !is_wide(folder, source) &&
           reader->operand_count == 3 && is_immediate(&reader->operands[2]) &&
           !reader->operands[2].value;
  return 0;
}

static void fold_sources(Folder *folder, PtxInstruction *reader, int depth);

/* Makes `operand` read a folded copy of its definition. */
static void absorb(Folder *folder, PtxOperand *operand, const PtxInstruction *source, int depth) {
  const Lowering *lowering = folder->lowering;
  PtxInstruction copy = ptx_copy_instruction(lowering->module, source);
  copy.is_folded = true;
  copy.pragma = NULL;
  fold_sources(folder, &copy, depth + 1);
  Mentions mentions;
  find_mentions(&copy, &mentions);
  for (int n = 0; n < mentions.count; n++) {
    PtxOperand *result = mentions.at[n];
    if (!result->is_written) continue;
    int fresh = add_register_like(lowering, result->index);
    lowering->function->registers[fresh].is_folded = true;
    if (operand->index == result->index) operand->index = fresh;
    result->index = fresh;
  }
  arrput(folder->bundle, copy);
}

static void fold_sources(Folder *folder, PtxInstruction *reader, int depth) {
  Mentions mentions;
  find_mentions(reader, &mentions);
  for (int n = 0; depth < MAX_DEPTH && n < mentions.count; n++) {
    PtxOperand *operand = mentions.at[n];
    const PtxInstruction *source = values_source(&folder->values, operand);
    if (!source) continue;
    if (is_constant(folder->values.function, source)) {
      bool is_offset =
          depth && address_of(reader) == NULL && is_on_chip_symbol(source) && !folder->has_room;
      if (!folder->has_room && !is_offset) continue;
      folder->has_room = false;
    } else if (!only_renames(folder, source) && !only_modifies(reader, source)) {
      continue;
    }
    absorb(folder, operand, source, depth);
  }
}

static void fuse(Folder *folder, PtxInstruction *reader) {
  PtxOperand *best = NULL;
  int most = 0;
  for (int i = 1; i < reader->operand_count; i++) {
    int worth = fusion_worth(folder, reader, values_source(&folder->values, &reader->operands[i]));
    if (worth > most) most = worth, best = &reader->operands[i];
  }
  if (best) absorb(folder, best, values_source(&folder->values, best), 0);
}

/* A variable on the chip has a small, fixed address, which can be an access's offset. */
static void fold_offset(Folder *folder, PtxOperand *base) {
  const Values *values = &folder->values;
  const PtxInstruction *sum = values_source(values, base);
  if (sum && is_integer(sum, PTX_OP_ADD) && !is_wide(folder, sum) &&
      (is_on_chip_symbol(values_source(values, &sum->operands[1])) ||
       is_on_chip_symbol(values_source(values, &sum->operands[2]))))
    absorb(folder, base, sum, 0);
}

static bool is_power_of_two(uint64_t value) { return !(value & (value - 1)); }

/* Whether an immediate takes the instruction's one place for a constant. Zero has a register. */
static bool needs_room(const Folder *folder, const PtxInstruction *instruction,
                       const PtxOperand *operand) {
  if (!is_immediate(operand) || !operand->value || ptx_type_bytes(operand->type) < 4) return false;
  switch (instruction->opcode) {
    case PTX_OP_MUL: /* or else it is LEA's shift */
      return !instruction->is_folded || ptx_is_float(operand->type) ||
             is_wide(folder, instruction) || !is_power_of_two(operand->value);
    case PTX_OP_ADD:
    case PTX_OP_SUB:
    case PTX_OP_MAD:
    case PTX_OP_FMA:
    case PTX_OP_SETP:
    case PTX_OP_SELP:
    case PTX_OP_MIN:
    case PTX_OP_MAX:
    case PTX_OP_ATOM:
    case PTX_OP_RED: return true;
    case PTX_OP_ST: return instruction->space != PTX_SPACE_PARAM;
    default: return is_logic(instruction) && !only_renames(folder, instruction);
  }
}

static void move_to_register(Folder *folder, const PtxInstruction *reader, PtxOperand *immediate) {
  const Lowering *lowering = folder->lowering;
  Literal literal = {immediate->value, ptx_type_bytes(immediate->type)};
  if (hmgeti(folder->literals, literal) < 0) {
    PtxInstruction move =
        instruction_at(lowering, reader, literal.bytes == 8 ? "mov.b64" : "mov.b32", 2);
    int reg = ptx_add_register(lowering->module, lowering->function, "%t", move.types[0]);
    move.operands[0] = register_operand(reg, move.types[0], true);
    move.operands[1] = immediate_operand(literal.value, move.types[0]);
    arrput(folder->code, move);
    hmput(folder->literals, literal, reg);
  }
  *immediate = register_operand(hmget(folder->literals, literal), immediate->type, false);
}

static void place_immediates(Folder *folder, PtxInstruction *instruction) {
  for (int i = 1; i < instruction->operand_count; i++) {
    if (!needs_room(folder, instruction, &instruction->operands[i])) continue;
    if (!folder->has_room) move_to_register(folder, instruction, &instruction->operands[i]);
    folder->has_room = false;
  }
}

static void fold_instruction(Folder *folder, const PtxInstruction *original) {
  PtxInstruction instruction = ptx_copy_instruction(folder->lowering->module, original);
  PtxOperand *address = address_of(&instruction);
  PtxEffect effect = ptx_opcode_effect(instruction.opcode);
  folder->has_room = effect == PTX_EFFECT_PURE;
  if (address) fold_offset(folder, address->elements);
  /* A word of the constant bank that has to be in a register may serve other readers there. */
  bool has_placed = effect == PTX_EFFECT_PURE && !is_wide(folder, &instruction);
  if (has_placed) place_immediates(folder, &instruction);
  if (effect == PTX_EFFECT_PURE) fuse(folder, &instruction);
  /* Nothing may come between a call and the passing of its arguments. */
  if (instruction.opcode != PTX_OP_CALL) fold_sources(folder, &instruction, 0);
  arrput(folder->bundle, instruction);
  for (int i = 0; i < arrlen(folder->bundle) - has_placed; i++)
    place_immediates(folder, &folder->bundle[i]);
  for (int i = 0; i < arrlen(folder->bundle); i++) arrput(folder->code, folder->bundle[i]);
  arrfree(folder->bundle);
}

void fold(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  Folder folder = {lowering, .values = values_begin(function)};
  int *moved_to = BY_INSTRUCTION(function, int);
  for (int i = 0; i < code_length(function); i++) {
    moved_to[i] = (int)arrlen(folder.code);
    if (folder.values.is_target[i]) hmfree(folder.literals);
    values_enter(&folder.values, i);
    fold_instruction(&folder, &function->instructions[i]);
    values_leave(&folder.values, i);
  }
  values_end(&folder.values);
  ptx_replace_code(function, folder.code, moved_to);
  hmfree(folder.literals);
  free(moved_to);
}
