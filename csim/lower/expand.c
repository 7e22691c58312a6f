/* Gives each bundle the unit of its machine instruction, and puts steps before one that is several.
 */
#include <string.h>
#include <xxhash.h>

#include "csim/exec/kernel.h"
#include "csim/lower/steps.h"
#include "csim/lower/values.h"

enum { MAX_STEPS = 64, MAX_STEP_INPUTS = 12 };

#define TYPE_BIT(name) (1U << PTX_##name)
enum {
  LONG = TYPE_BIT(B64) | TYPE_BIT(U64) | TYPE_BIT(S64),
  SIGNED = TYPE_BIT(S16) | TYPE_BIT(S32),
  INTEGER = SIGNED | TYPE_BIT(B16) | TYPE_BIT(U16) | TYPE_BIT(B32) | TYPE_BIT(U32),
  SINGLE = TYPE_BIT(F32),
  DOUBLE = TYPE_BIT(F64)
};

#define MODIFIERS_ANY PTX_NO_MODIFIER, PTX_NO_MODIFIER
#define MODIFIERS_HI PTX_MOD_HI, PTX_NO_MODIFIER
#define MODIFIERS_FULL PTX_MOD_FULL, PTX_NO_MODIFIER
#define MODIFIERS_APPROX PTX_MOD_APPROX, PTX_NO_MODIFIER
#define MODIFIERS_APPROX_FTZ PTX_MOD_APPROX, PTX_MOD_FTZ

static const struct {
  PtxOpcode opcode;
  unsigned types;
  PtxModifier modifiers[2];
  const char *steps;
} sequences[] = {
#define SEQUENCE(opcode, types, modifiers, steps) \
  {PTX_OP_##opcode, types, {MODIFIERS_##modifiers}, steps},
#include "csim/lower/sequences.def"
#undef SEQUENCE
};

typedef struct {
  const Lowering *lowering;
  Values values;
  PtxInstruction *code; /* stb_ds array */
  bool *is_address;     /* by register */
  int imbalance; /* in this block: instructions for the integer unit, less the multiplier's */
  struct {
    uint64_t key;
    int value;
  } *shared; /* stb_ds map, from what a step of a division computes to its register */
  /* The bundle in hand. Its principal is the member that decides what the machine does. */
  const PtxInstruction *first, *last, *principal;
} Expander;

static const char *look_up(const Expander *expander, const PtxInstruction *instruction) {
  PtxType type = instruction->types[instruction->types[1] != PTX_NO_TYPE];
  const PtxOperand *result = &instruction->operands[0];
  if (is_register(result) && expander->values.function->registers[result->index].is_narrow)
    type = PTX_U32;
  for (size_t i = 0; i < COUNT_OF(sequences); i++) {
    const PtxModifier *wanted = sequences[i].modifiers;
    if (sequences[i].opcode == instruction->opcode && sequences[i].types >> type & 1 &&
        (!wanted[0] || ptx_has(instruction, wanted[0])) &&
        (!wanted[1] || ptx_has(instruction, wanted[1])))
      return sequences[i].steps;
  }
  return NULL;
}

static const PtxInstruction *folded_member(const Expander *expander, PtxOpcode opcode) {
  for (const PtxInstruction *member = expander->first; member < expander->last; member++)
    if (member->opcode == opcode) return member;
  return NULL;
}

static const char *conversion_steps(const Expander *expander, const PtxInstruction *conversion) {
  PtxType to = conversion->types[0], from = conversion->types[1];
  if (!ptx_is_float(to) && !ptx_is_float(from))
    return has_wide_result(expander->values.function, conversion) && from != PTX_S32 ? "Xa X" : "L";
  bool rounds = ptx_modifier_among(conversion, PTX_MOD_RN, PTX_MOD_RPI);
  return to == PTX_F32 && !rounds && from != PTX_F64 ? "F" : "C";
}

/* Parameters and constants at fixed addresses are moved, and so are a call's arguments. */
static const char *access_steps(const Expander *expander, const PtxInstruction *access) {
  const PtxOperand *base = address_of(access)->elements;
  bool is_argument = access->space == PTX_SPACE_PARAM && base->kind == PTX_OPERAND_VARIABLE;
  if (!is_argument && !reads_constant_bank(expander->values.function, access)) return NULL;
  unsigned bytes = ptx_type_bytes(access->types[0]) * (unsigned)access->vector;
  return bytes > 8 ? "X X X X" : bytes > 4 ? "X X" : "X";
}

/* ptxas keeps the halves of a pointer that a loop advances apart, and moves them into a pair. */
static bool advances_pointer(const Expander *expander, const PtxInstruction *instruction) {
  const PtxOperand *operands = instruction->operands;
  return is_integer(instruction, PTX_OP_ADD) &&
         has_wide_result(expander->values.function, instruction) && is_register(&operands[1]) &&
         operands[1].index == operands[0].index && expander->is_address[operands[0].index];
}

/* Returns NULL for one instruction of its own class. Sets the principal. */
static const char *steps_of(Expander *expander) {
  const PtxInstruction *last = expander->principal = expander->last;
  if (address_of(last)) return access_steps(expander, last);
  if (ptx_opcode_effect(last->opcode) != PTX_EFFECT_PURE) return NULL;
  if (last->operands[1].kind == PTX_OPERAND_SPECIAL) {
    int special = last->operands[1].index;
    bool is_in_bank = ptx_is_launch_shape(special);
    return is_in_bank ? "X" : special >= PTX_SREG_CLOCK ? "L" : "R";
  }
  if (last->opcode == PTX_OP_CVT) return conversion_steps(expander, last);
  const PtxInstruction *product = folded_member(expander, PTX_OP_MUL);
  const PtxInstruction *comparison = folded_member(expander, PTX_OP_SETP);
  if (comparison) expander->principal = comparison;
  if (product && ptx_is_float(product->types[0])) return product->types[0] == PTX_F64 ? "D" : "F";
  if (product &&
      (ptx_has(product, PTX_MOD_WIDE) || !has_wide_result(expander->values.function, last)))
    return "M";
  if (product) expander->principal = product;
  if (!product && advances_pointer(expander, last)) return "Xa Xa Pab X1";
  const char *steps = look_up(expander, expander->principal);
  bool is_simple = is_integer(last, PTX_OP_ADD) || is_integer(last, PTX_OP_SUB) ||
                   (is_integer(last, PTX_OP_SHL) && is_immediate(&last->operands[2]));
  return !steps && is_simple && !folded_member(expander, PTX_OP_ADD) ? "X" : steps;
}

static OpClass class_of(const Expander *expander, char unit) {
  switch (unit) {
    case 'I': return OP_INT_ADD;
    case 'M': return OP_INT_MAD;
    case 'X': return expander->imbalance > 0 ? OP_INT_MAD : OP_INT_ADD;
    case 'F': return OP_F32_MAD;
    case 'D':
    case 'Q': return OP_F64_MAD;
    case 'S': return OP_SFU;
    case 'C': return OP_CONVERT;
    case 'R': return OP_SPECIAL;
    case 'B': return OP_BRANCH;
    default: return OP_SIMPLE;
  }
}

static void emit(Expander *expander, PtxInstruction instruction) {
  arrput(expander->code, instruction);
  if (instruction.is_folded) return;
  OpClass class = op_class(&instruction);
  if (class == OP_INT_ADD || class == OP_INT_MAX || class == OP_F32_MAX || class == OP_SIMPLE)
    expander->imbalance++;
  else if (class < OP_F64_ADD)
    expander->imbalance--;
}

/* What a step waits for, and a hash of the values, constants too. */
typedef struct {
  int count, registers[MAX_STEP_INPUTS];
  uint64_t hash;
} Inputs;

static void add_to_hash(Inputs *inputs, uint64_t a, uint64_t b) {
  inputs->hash = XXH3_64bits_withSeed((uint64_t[]){a, b}, 2 * sizeof a, inputs->hash);
}

static void add_register(Inputs *inputs, int reg) {
  if (inputs->count < MAX_STEP_INPUTS) inputs->registers[inputs->count++] = reg;
}

static void add_operand(const Expander *expander, Inputs *inputs, const PtxOperand *operand) {
  const Values *values = &expander->values;
  for (int i = 0; i < operand->count; i++) add_operand(expander, inputs, &operand->elements[i]);
  if (operand->kind != PTX_OPERAND_REGISTER) {
    bool is_variable = operand->kind == PTX_OPERAND_VARIABLE;
    return add_to_hash(inputs, (uint64_t)(is_variable ? operand->variable->index : operand->index),
                       operand->value);
  }
  int written = values->last_write[operand->index];
  if (!values->function->registers[operand->index].is_folded) {
    add_register(inputs, operand->index);
    return add_to_hash(inputs, (uint64_t)operand->index, (uint64_t)written);
  }
  const PtxInstruction *source = &values->function->instructions[written];
  for (int i = 1; i < source->operand_count; i++)
    add_operand(expander, inputs, &source->operands[i]);
}

PtxInstruction make_step(const Lowering *lowering, const PtxInstruction *origin, OpClass class,
                         int operand_count) {
  return (PtxInstruction){
      .mnemonic = "step",
      .opcode = PTX_OP_STEP,
      .vector = 1,
      .timed_as = (uint8_t)(class + 1),
      .guard = PTX_NONE,
      .operand_count = operand_count,
      .operands = ptx_allocate(lowering->module, (size_t)operand_count * sizeof(PtxOperand)),
      .line = origin->line,
      .source = origin->source};
}

/* `result` may be PTX_NONE. */
static PtxInstruction step_from(const Expander *expander, char unit, int result,
                                const Inputs *inputs) {
  const PtxRegister *registers = expander->lowering->function->registers;
  PtxInstruction step =
      make_step(expander->lowering, expander->last, class_of(expander, unit), 1 + inputs->count);
  step.operands[0] = result == PTX_NONE
                         ? (PtxOperand){PTX_OPERAND_SINK, PTX_B32, .is_written = true}
                         : register_operand(result, registers[result].type, true);
  for (int i = 0; i < inputs->count; i++)
    step.operands[1 + i] =
        register_operand(inputs->registers[i], registers[inputs->registers[i]].type, false);
  return step;
}

/* Returns the register of its result, if that `is_read`. A step that starts like one before, with
 * the same inputs, is that one. */
static int add_step(Expander *expander, char unit, const Inputs *inputs, bool is_read) {
  const Lowering *lowering = expander->lowering;
  bool may_share = is_read && ptx_opcode_timing(expander->principal->opcode) == PTX_TIMING_DIV &&
                   !ptx_is_float(expander->principal->types[0]);
  if (may_share && hmgeti(expander->shared, inputs->hash) >= 0)
    return hmget(expander->shared, inputs->hash);
  PtxType type = unit == 'D' ? PTX_B64 : strchr("PQB", unit) ? PTX_PRED : PTX_B32;
  int result =
      is_read ? ptx_add_register(lowering->module, lowering->function, "%t", type) : PTX_NONE;
  emit(expander, step_from(expander, unit, result, inputs));
  if (may_share) hmput(expander->shared, inputs->hash, result);
  return result;
}

static bool is_unit(char letter) { return letter >= 'A' && letter <= 'Z'; }
static bool is_distance(char letter) { return letter >= '1' && letter <= '9'; }

/* Emits all but the last step, whose unit it returns and whose earlier steps it leaves in `inputs`.
 */
static char add_steps(Expander *expander, const char *steps, Inputs *inputs) {
  bool is_read[MAX_STEPS] = {0};
  int results[MAX_STEPS] = {0}, count = 0;
  for (const char *at = steps; *at; at++) {
    count += is_unit(*at);
    if (is_distance(*at)) is_read[count - 1 - (*at - '0')] = true;
  }
  const char *at = steps;
  for (int n = 0;; n++, at++) {
    char unit = *at++;
    *inputs = (Inputs){.hash = XXH3_64bits(steps, (size_t)(at - steps))};
    for (; *at && *at != ' '; at++) {
      if (is_distance(*at)) {
        add_register(inputs, results[n - (*at - '0')]);
        add_to_hash(inputs, (uint64_t)results[n - (*at - '0')], 0);
      } else if (n + 1 < count) {
        add_operand(expander, inputs, &expander->principal->operands[1 + *at - 'a']);
      }
    }
    if (n + 1 == count) return unit;
    results[n] = add_step(expander, unit, inputs, is_read[n]);
  }
}

static void expand_bundle(Expander *expander) {
  const char *steps = steps_of(expander);
  PtxInstruction last = *expander->last;
  Inputs inputs = {0};
  if (steps) {
    char unit = add_steps(expander, steps, &inputs);
    last.timed_as = (uint8_t)(class_of(expander, unit) + 1);
  }
  for (const PtxInstruction *member = expander->first; member < expander->last; member++)
    emit(expander, *member);
  if (inputs.count) {
    PtxInstruction wait = step_from(expander, 'L', PTX_NONE, &inputs);
    wait.is_folded = true;
    emit(expander, wait);
  }
  emit(expander, last);
}

void expand(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  Expander expander = {lowering, values_begin(function), .is_address = BY_REGISTER(function, bool)};
  for (int i = 0; i < code_length(function); i++) {
    const PtxOperand *address = address_of(&function->instructions[i]);
    if (address && is_register(address->elements))
      expander.is_address[address->elements->index] = true;
  }
  int *moved_to = BY_INSTRUCTION(function, int);
  for (int first = 0, end; first < code_length(function); first = end) {
    end = ptx_bundle_end(function, first);
    if (expander.values.is_target[first]) {
      hmfree(expander.shared);
      expander.imbalance = 0;
    }
    for (int i = first; i < end; i++) moved_to[i] = (int)arrlen(expander.code);
    for (int i = first; i < end - 1; i++) values_leave(&expander.values, i);
    expander.first = &function->instructions[first];
    expander.last = &function->instructions[end - 1];
    expand_bundle(&expander);
    values_leave(&expander.values, end - 1);
  }
  values_end(&expander.values);
  ptx_replace_code(function, expander.code, moved_to);
  hmfree(expander.shared);
  free(expander.is_address);
  free(moved_to);
}
