/* Joins loads of neighbouring words of shared memory into one of 8 or 16 bytes, where the address
 * is known to be aligned for that. */
#include "csim/lower/steps.h"
#include "csim/lower/values.h"

enum { WIDEST = 16, MAX_GROUP = 4, WINDOW = 256 }; /* bytes, loads, and instructions searched */

/* A value's remainder when divided by `modulus`, which is a power of two up to WIDEST, or 0 while
 * nothing has been seen to write it. */
typedef struct {
  uint8_t modulus, remainder;
} Alignment;

static Alignment aligned(uint64_t modulus, uint64_t remainder) {
  modulus = MIN(modulus, WIDEST);
  return (Alignment){(uint8_t)modulus, (uint8_t)(modulus ? remainder % modulus : 0)};
}

/* The greatest power of two that is known to divide it. */
static unsigned factor_of(Alignment a) {
  return a.remainder ? a.remainder & -a.remainder : a.modulus;
}

static Alignment alignment_of(const Alignment *known, const PtxOperand *operand) {
  if (is_register(operand)) return known[operand->index];
  if (is_immediate(operand)) return aligned(WIDEST, operand->value);
  if (operand->kind != PTX_OPERAND_VARIABLE || operand->variable->space != PTX_SPACE_SHARED)
    return aligned(1, 0);
  return aligned(MAX(operand->variable->alignment, 1), operand->value);
}

static Alignment sum(Alignment a, Alignment b) {
  return aligned(MIN(a.modulus, b.modulus), (unsigned)a.remainder + b.remainder);
}

static Alignment product(Alignment a, Alignment b) {
  return aligned(MIN(a.modulus * factor_of(b), b.modulus * factor_of(a)),
                 (uint64_t)a.remainder * b.remainder);
}

static Alignment either(Alignment a, Alignment b) {
  if (!a.modulus || !b.modulus) return a.modulus ? a : b;
  unsigned difference = (unsigned)(a.remainder ^ b.remainder) | a.modulus | b.modulus;
  return aligned(difference & -difference, a.remainder);
}

static Alignment result_of(const Alignment *known, const PtxInstruction *instruction) {
  const PtxOperand *operands = instruction->operands;
  if (!is_integer(instruction, instruction->opcode) || instruction->operand_count < 2 ||
      !is_register(&operands[0]) || ptx_is_float(operands[1].type))
    return aligned(1, 0);
  Alignment a = alignment_of(known, &operands[1]);
  Alignment b = alignment_of(known, &operands[MIN(instruction->operand_count - 1, 2)]);
  switch (instruction->opcode) {
    case PTX_OP_MOV:
    case PTX_OP_CVT: return a;
    case PTX_OP_ADD: return sum(a, b);
    case PTX_OP_SUB: return sum(a, product(b, aligned(WIDEST, UINT64_MAX)));
    case PTX_OP_MUL: return product(a, b);
    case PTX_OP_MAD: return sum(product(a, b), alignment_of(known, &operands[3]));
    case PTX_OP_SELP: return either(a, b);
    case PTX_OP_AND:
      return a.modulus && b.modulus ? aligned(MAX(factor_of(a), factor_of(b)), 0) : aligned(0, 0);
    case PTX_OP_OR: return aligned(MIN(a.modulus, b.modulus), a.remainder | b.remainder);
    case PTX_OP_SHL:
      if (!is_immediate(&operands[2])) return aligned(factor_of(a), 0);
      return product(a, aligned(WIDEST, 1U << MIN(operands[2].value, 4)));
    default: return aligned(1, 0);
  }
}

/* What holds for every value of each register. Returns NULL if that does not settle soon. */
static Alignment *find_alignments(const PtxFunction *function) {
  enum { MAX_ROUNDS = 12 };
  Alignment *known = BY_REGISTER(function, Alignment);
  bool *is_pinned = find_pinned(function), has_changed = true;
  for (int reg = 0; reg < arrlen(function->registers); reg++) known[reg].modulus = is_pinned[reg];
  free(is_pinned);
  for (int round = 0; has_changed && round < MAX_ROUNDS; round++) {
    has_changed = false;
    for (int i = 0; i < code_length(function); i++) {
      PtxUses uses;
      ptx_uses(&function->instructions[i], &uses);
      for (int n = 0; n < uses.write_count; n++) {
        Alignment *old = &known[uses.writes[n]],
                  new = either(*old, result_of(known, &function->instructions[i]));
        has_changed |= new.modulus != old->modulus;
        *old = new;
      }
    }
  }
  if (!has_changed) return known;
  free(known);
  return NULL;
}

typedef struct {
  const Lowering *lowering;
  Values values;
  const Alignment *known;
} Vectorizer;

/* Its result is stable, so it can be loaded earlier. */
static bool is_candidate(const Vectorizer *vectorizer, const PtxInstruction *load) {
  return load->mnemonic && is_plain_load(load) && load->space == PTX_SPACE_SHARED &&
         load->vector == 1 && load->guard == PTX_NONE && is_register(&load->operands[0]) &&
         vectorizer->values.is_stable[load->operands[0].index] &&
         ptx_type_bytes(load->types[0]) >= 4 &&
         vectorizer->values.function->registers[load->operands[0].index].type != PTX_B128 &&
         ptx_type_bytes(vectorizer->values.function->registers[load->operands[0].index].type) ==
             ptx_type_bytes(load->types[0]);
}

static bool has_same_base(const PtxOperand *a, const PtxOperand *b) {
  return a->kind == b->kind && a->index == b->index && a->value == b->value &&
         a->variable == b->variable;
}

static bool ends_search(const PtxInstruction *instruction, const PtxOperand *base) {
  PtxEffect effect = ptx_opcode_effect(instruction->opcode);
  bool is_elsewhere =
      instruction->space == PTX_SPACE_GLOBAL || instruction->space == PTX_SPACE_LOCAL;
  if (effect > PTX_EFFECT_LOAD && !(effect == PTX_EFFECT_STORE && is_elsewhere)) return true;
  if (instruction->opcode == PTX_OP_LD && !is_plain_load(instruction) &&
      instruction->space != PTX_SPACE_PARAM)
    return true;
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int n = 0; base->kind == PTX_OPERAND_REGISTER && n < uses.write_count; n++)
    if (uses.writes[n] == base->index) return true;
  return false;
}

/* Finds the loads that fill the aligned `bytes` around that of instruction `first`. */
static bool find_group(const Vectorizer *vectorizer, int first, unsigned bytes,
                       PtxInstruction **group) {
  const PtxFunction *function = vectorizer->values.function;
  const PtxInstruction *leader = &function->instructions[first];
  const PtxOperand *address = &leader->operands[1];
  Alignment at =
      sum(alignment_of(vectorizer->known, address->elements), aligned(WIDEST, address->value));
  unsigned size = ptx_type_bytes(leader->types[0]), missing = bytes / size;
  if (at.modulus < bytes || missing < 2) return false;
  uint64_t start = address->value - at.remainder % bytes;
  for (unsigned n = 0; n < MAX_GROUP; n++) group[n] = NULL;
  for (int i = first; missing && i < MIN(first + WINDOW, code_length(function)); i++) {
    PtxInstruction *load = &function->instructions[i];
    if ((i > first && vectorizer->values.is_target[i]) || ends_search(load, address->elements))
      break;
    if (!is_candidate(vectorizer, load) || load->types[0] != leader->types[0] ||
        !has_same_base(load->operands[1].elements, address->elements))
      continue;
    uint64_t offset = load->operands[1].value - start;
    if (offset >= bytes || offset % size || group[offset / size]) continue;
    group[offset / size] = load;
    missing--;
  }
  return !missing;
}

static void join(const Lowering *lowering, PtxInstruction *leader, PtxInstruction **group,
                 unsigned bytes) {
  int count = (int)(bytes / ptx_type_bytes(leader->types[0]));
  const char *mnemonic =
      ptx_format(lowering->module, "ld.shared.v%d.%s", count, ptx_type_name(leader->types[0]));
  PtxInstruction wide = instruction_at(lowering, leader, mnemonic, 2);
  PtxOperand *results = ptx_allocate(lowering->module, (size_t)count * sizeof *results);
  wide.operands[0] =
      (PtxOperand){PTX_OPERAND_VECTOR, leader->types[0], true, .count = count, .elements = results};
  wide.operands[1] = group[0]->operands[1];
  wide.pragma = leader->pragma;
  for (int n = 0; n < count; n++) {
    results[n] = group[n]->operands[0];
    drop(group[n]);
  }
  *leader = wide;
}

/* Shared variables lie in the order of their declarations, and the dynamic one is aligned. So this
 * declares an alignment only where a variable has it anyway, in every kernel that can use it. */
static void declare_alignments(const Lowering *lowering) {
  bool is_ragged_anywhere = false, is_ragged_here = false;
  for (int i = 0; i < arrlen(lowering->module->variables); i++) {
    PtxVariable *variable = lowering->module->variables[i];
    if (variable->space != PTX_SPACE_SHARED) continue;
    const PtxFunction *owner = variable->function;
    bool is_in_kernel = owner && owner->is_kernel;
    bool is_own = is_in_kernel && owner->index == lowering->function->index;
    if (!variable->bytes || !(is_own ? is_ragged_here : is_ragged_anywhere))
      variable->alignment = MAX(variable->alignment, WIDEST);
    is_ragged_anywhere |= variable->bytes % WIDEST != 0;
    is_ragged_here |= variable->bytes % WIDEST && (is_own || !is_in_kernel);
  }
}

void vectorize_shared_loads(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  declare_alignments(lowering);
  Alignment *known = find_alignments(function);
  if (!known) return;
  Vectorizer vectorizer = {lowering, values_begin(function), known};
  for (int i = 0; i < code_length(function); i++) {
    PtxInstruction *load = &function->instructions[i], *group[MAX_GROUP];
    for (unsigned bytes = WIDEST; bytes > 4 && is_candidate(&vectorizer, load); bytes /= 2)
      if (find_group(&vectorizer, i, bytes, group)) join(lowering, load, group, bytes);
  }
  values_end(&vectorizer.values);
  free(known);
  sweep(function);
}
