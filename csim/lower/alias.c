#include "csim/lower/alias.h"

#include "base/alloc.h"

static Pointer unknown(Pointers *pointers) { return (Pointer){.value = ++pointers->unknowns}; }

static Pointer pointer_in(Pointers *pointers, const PtxOperand *operand) {
  switch (operand->kind) {
    case PTX_OPERAND_IMMEDIATE: return (Pointer){.offset = operand->value};
    case PTX_OPERAND_VARIABLE: return (Pointer){0, operand->variable, operand->value};
    case PTX_OPERAND_REGISTER:
      if (hmgeti(pointers->registers, operand->index) < 0) {
        Pointer fresh = unknown(pointers);
        hmput(pointers->registers, operand->index, fresh);
      }
      return hmget(pointers->registers, operand->index);
    default: return unknown(pointers);
  }
}

Footprint footprint_of(Pointers *pointers, const PtxInstruction *access) {
  bool is_store = access->opcode == PTX_OP_ST;
  if (access->opcode == PTX_OP_ATOM || access->opcode == PTX_OP_RED)
    return (Footprint){.space = access->space};
  if (access->opcode == PTX_OP_LDMATRIX) return (Footprint){.space = PTX_SPACE_SHARED};
  if (!is_store && access->opcode != PTX_OP_LD && access->opcode != PTX_OP_LDU)
    return (Footprint){.space = PTX_SPACE_GLOBAL}; /* a texture or a surface */
  Footprint footprint = {.space = access->space,
                         .is_read_only = ptx_has(access, PTX_MOD_NC) ||
                                         access->space == PTX_SPACE_CONST ||
                                         access->space == PTX_SPACE_PARAM};
  if (!pointers) return footprint;
  const PtxOperand *address = &access->operands[is_store ? 0 : 1];
  footprint.start = pointer_in(pointers, address->elements);
  footprint.start.offset += address->value;
  footprint.bytes = ptx_type_bytes(access->types[0]) * (unsigned)access->vector;
  return footprint;
}

/* Whether it always gives its one result the value of a source, plus a constant. */
static bool displaces(const PtxInstruction *instruction) {
  PtxType type = instruction->types[0];
  if (instruction->guard != PTX_NONE || ptx_has(instruction, PTX_MOD_SAT)) return false;
  if (ptx_type_bytes(type) < 4 || ptx_type_kind(type) > PTX_KIND_SIGNED || type == PTX_U16X2 ||
      type == PTX_S16X2)
    return false;
  if (instruction->opcode == PTX_OP_MOV)
    return instruction->operands[0].kind == PTX_OPERAND_REGISTER;
  return instruction->opcode == PTX_OP_ADD &&
         instruction->operands[2].kind == PTX_OPERAND_IMMEDIATE;
}

void pointers_step(Pointers *pointers, const PtxInstruction *instruction) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int i = 0; i < uses.write_count; i++) {
    bool is_known = displaces(instruction);
    Pointer result = is_known ? pointer_in(pointers, &instruction->operands[1]) : unknown(pointers);
    if (is_known && instruction->opcode == PTX_OP_ADD)
      result.offset += instruction->operands[2].value;
    hmput(pointers->registers, uses.writes[i], result);
  }
}

void pointers_free(Pointers *pointers) { hmfree(pointers->registers); }

bool footprints_share_base(const Footprint *a, const Footprint *b) {
  return a->bytes && b->bytes && a->space == b->space && a->start.value == b->start.value &&
         a->start.variable == b->start.variable;
}

/* Arrays of dynamic shared memory have no size, and all start at one address. */
static bool is_inside_variable(const Footprint *footprint) {
  const PtxVariable *variable = footprint->start.variable;
  return variable && variable->space == footprint->space &&
         footprint->start.offset < variable->bytes;
}

bool may_alias(const Footprint *a, const Footprint *b) {
  if (a->is_read_only || b->is_read_only) return false;
  if (a->space != b->space) return a->space == PTX_SPACE_GENERIC || b->space == PTX_SPACE_GENERIC;
  if (!footprints_share_base(a, b)) return !is_inside_variable(a) || !is_inside_variable(b);
  uint32_t distance = (uint32_t)(b->start.offset - a->start.offset); /* an address may be 32 bits */
  return distance < a->bytes || -distance < b->bytes;
}
