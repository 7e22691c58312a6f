/* Fills in one Op and its timing from a PTX instruction. */
#include "base/alloc.h"
#include "csim/exec/link.h"
#include "csim/exec/matrix.h"

/* The carry flag is tracked in the slot of a row that no register uses. */
enum { CARRY_SLOT = ROW_SCRATCH };

Form form_of(PtxType type) {
  if (type == PTX_PRED) return FORM_PREDICATE;
  bool is_signed = ptx_type_kind(type) == PTX_KIND_SIGNED;
  switch (ptx_type_bytes(type)) {
    case 1: return is_signed ? FORM_S8 : FORM_U8;
    case 2: return is_signed ? FORM_S16 : FORM_U16;
    case 4: return is_signed ? FORM_S32 : FORM_U32;
    default: return FORM_64;
  }
}

static Operand constant(Linker *linker, uint64_t value, Form form) {
  if (form == FORM_PREDICATE)
    return (Operand){PREDICATE_TRUE, .form = value ? FORM_PREDICATE : FORM_NEGATED};
  if (hmgeti(linker->constants, value) < 0) {
    uint32_t row = 2 * (uint32_t)hmlenu(linker->constants);
    hmput(linker->constants, value, row);
  }
  return (Operand){(uint16_t)hmget(linker->constants, value), BANK_CONSTANTS, (uint8_t)form};
}

static Operand register_operand(const Linker *linker, int reg) {
  return (Operand){(uint16_t)linker->slots[reg], BANK_REGISTERS,
                   (uint8_t)form_of(linker->function->registers[reg].type)};
}

static Operand result_operand(const Linker *linker, const PtxOperand *operand) {
  if (operand->kind == PTX_OPERAND_REGISTER) return register_operand(linker, operand->index);
  if (operand->type == PTX_PRED) return (Operand){PREDICATE_SINK, .form = FORM_PREDICATE};
  return (Operand){ROW_SCRATCH, .form = FORM_U32};
}

static Operand register_source(const Linker *linker, const PtxOperand *operand) {
  Operand source = register_operand(linker, operand->index);
  if (source.form == FORM_PREDICATE)
    source.form = operand->is_negated ? FORM_NEGATED : FORM_PREDICATE;
  else if (operand->type != PTX_NO_TYPE && form_of(operand->type) < FORM_64)
    source.form = (uint8_t)form_of(operand->type);
  return source;
}

static bool is_on_stack(const Linker *linker, const PtxVariable *variable) {
  return variable->space == PTX_SPACE_LOCAL ||
         (variable->space == PTX_SPACE_PARAM &&
          !ptx_is_parameter(linker->kernel->function, variable));
}

/* `variable` may be NULL, for an address in a register. */
static Space space_of(const Linker *linker, PtxSpace space, const PtxVariable *variable) {
  switch (space) {
    case PTX_SPACE_SHARED: return SPACE_SHARED;
    case PTX_SPACE_LOCAL: return SPACE_LOCAL;
    case PTX_SPACE_CONST: return SPACE_CONSTANT;
    case PTX_SPACE_PARAM:
      return (variable ? is_on_stack(linker, variable) : !linker->function->is_kernel)
                 ? SPACE_LOCAL
                 : SPACE_PARAM;
    default: return SPACE_GLOBAL;
  }
}

static uint64_t window_of(Space space) {
  static const uint64_t windows[SPACE_TEXTURE] = {
      [SPACE_SHARED] = SHARED_WINDOW, [SPACE_LOCAL] = LOCAL_WINDOW, [SPACE_PARAM] = PARAM_WINDOW};
  return windows[space];
}

static bool address_of(const Linker *linker, const PtxOperand *operand, uint64_t *address) {
  const PtxVariable *variable = operand->variable;
  *address = linker->input->addresses[variable->index] + operand->value;
  if (variable->function || variable->space == PTX_SPACE_SHARED) return true;
  if (variable->space == PTX_SPACE_LOCAL)
    return fail(linker->error, "%s is local memory outside a function, which is not supported",
                variable->name);
  return linker->input->addresses[variable->index] ||
         fail(linker->error, "the variable %s is declared but not defined", variable->name);
}

static Operand prepared(Op *op, unsigned special, PtxType type) {
  op->run = run_prepare;
  op->special = (uint8_t)special;
  return (Operand){ROW_SCRATCH, .form = (uint8_t)(type == PTX_PRED ? FORM_U32 : form_of(type))};
}

static bool scalar_source(Linker *linker, Op *op, const PtxOperand *operand, Operand *source) {
  uint64_t value = operand->value;
  switch (operand->kind) {
    case PTX_OPERAND_REGISTER: *source = register_source(linker, operand); return true;
    case PTX_OPERAND_SPECIAL:
      *source = prepared(op, (unsigned)operand->index, operand->type);
      return op->source_count == 0 ||
             fail(linker->error, "a special register can only be the first source");
    case PTX_OPERAND_FUNCTION: value = FUNCTION_BASE + (uint64_t)operand->function->index; break;
    case PTX_OPERAND_VARIABLE:
      if (!address_of(linker, operand, &value)) return false;
      if (linker->function->is_kernel || !is_on_stack(linker, operand->variable)) break;
      op->offset = (int64_t)value;
      *source = prepared(op, SPECIAL_FRAME, operand->type);
      return true;
    default: break;
  }
  *source = constant(linker, value, operand->type ? form_of(operand->type) : FORM_64);
  return true;
}

static bool address_source(Linker *linker, Op *op, const PtxOperand *operand, Operand *source) {
  const PtxOperand *base = operand->elements;
  const PtxVariable *variable = base->kind == PTX_OPERAND_VARIABLE ? base->variable : NULL;
  PtxSpace space = variable ? variable->space : op->instruction->space;
  op->space = (uint8_t)space_of(linker, space, variable);
  op->is_generic = space == PTX_SPACE_GENERIC;
  op->is_framed = variable && is_on_stack(linker, variable);
  op->is_call_parameter = space == PTX_SPACE_PARAM && op->space == SPACE_LOCAL;
  op->offset = (int64_t)operand->value;
  uint64_t value = base->value;
  if (variable && !address_of(linker, base, &value)) return false;
  *source = base->kind == PTX_OPERAND_REGISTER ? register_operand(linker, base->index)
                                               : constant(linker, value, FORM_64);
  return true;
}

static bool unsupported(const Linker *linker, const Op *op) {
  return fail(linker->error, "the instruction %s (PTX line %d) is not supported",
              op->instruction->mnemonic, op->instruction->line);
}

static bool flatten(Linker *linker, Op *op, const PtxOperand *operand, bool is_written) {
  is_written |= operand->is_written;
  if (operand->kind != PTX_OPERAND_ADDRESS && operand->count) {
    for (int i = 0; i < operand->count; i++)
      if (!flatten(linker, op, &operand->elements[i], is_written)) return false;
    return true;
  }
  if (op->result_count == OP_RESULTS || op->source_count == OP_SOURCES)
    return unsupported(linker, op);
  Operand *source = &op->source[op->source_count];
  if (operand->kind == PTX_OPERAND_ADDRESS) {
    if (!address_source(linker, op, operand, source)) return false;
  } else if (is_written || operand->kind == PTX_OPERAND_SINK) {
    op->result[op->result_count++] = result_operand(linker, operand);
    return true;
  } else if (!scalar_source(linker, op, operand, source)) {
    return false;
  }
  op->source_count++;
  return true;
}

static Place stack_place(const Linker *linker, const PtxVariable *variable) {
  return (Place){.is_on_stack = true,
                 .offset = (uint32_t)linker->input->addresses[variable->index],
                 .bytes = (uint32_t)variable->bytes};
}

Place *decode_parameters(const Linker *linker, PtxVariable **variables) {
  Place *places = NULL;
  for (size_t i = 0; i < arrlenu(variables); i++)
    arrput(places, variables[i]->space == PTX_SPACE_REG
                       ? (Place){.operand = register_operand(linker, variables[i]->reg)}
                       : stack_place(linker, variables[i]));
  return places;
}

static bool decode_list(Linker *linker, Op *op, const PtxOperand *list, Place **places) {
  for (const PtxOperand *at = list->elements; at < list->elements + list->count; at++) {
    Place place = {0};
    if (at->kind == PTX_OPERAND_VARIABLE && is_on_stack(linker, at->variable))
      place = stack_place(linker, at->variable);
    else if (at->kind == PTX_OPERAND_SINK)
      place.operand = result_operand(linker, at);
    else if (at->kind != PTX_OPERAND_REGISTER && at->kind != PTX_OPERAND_IMMEDIATE)
      return unsupported(linker, op);
    else
      scalar_source(linker, op, at, &place.operand);
    arrput(*places, place);
  }
  return true;
}

static bool decode_call(Linker *linker, Op *op) {
  const PtxOperand *operands = op->instruction->operands;
  Call *call = op->call = xcalloc(1, sizeof *call);
  *call = (Call){.callee = PTX_NONE, .caller = linker->function->index};
  if (!decode_list(linker, op, &operands[0], &call->results) ||
      !decode_list(linker, op, &operands[2], &call->arguments))
    return false;
  op->run = run_call;
  if (operands[1].kind != PTX_OPERAND_FUNCTION) return flatten(linker, op, &operands[1], false);
  const PtxFunction *callee = operands[1].function;
  call->callee = callee->index;
  if (!callee->is_defined) op->run = builtin_handler(callee->name, call);
  return op->run || fail(linker->error, "the function %s is called but not defined", callee->name);
}

static uint32_t label_pc(const Linker *linker, const PtxOperand *label) {
  return linker->pcs[linker->function->labels[label->index].target];
}

static bool decode_branch(Linker *linker, Op *op, int index) {
  const PtxOperand *operands = op->instruction->operands;
  int join = ptx_reconvergence(linker->flow, index);
  op->join = join == PTX_NONE ? NO_PC : linker->pcs[join];
  if (op->instruction->opcode == PTX_OP_BRA) {
    op->run = run_branch;
    op->target = label_pc(linker, &operands[0]);
    return true;
  }
  op->run = run_indexed_branch;
  for (int i = 0; i < operands[1].count; i++)
    arrput(op->targets, label_pc(linker, &operands[1].elements[i]));
  return flatten(linker, op, &operands[0], false);
}

/* cvta adds or takes away a window's base, and isspacep compares with it. */
static void add_window(Linker *linker, Op *op) {
  uint64_t window = window_of(space_of(linker, op->instruction->space, NULL));
  op->source[op->source_count++] =
      constant(linker, op_has(op, PTX_MOD_TO) ? -window : window, FORM_64);
}

static void add_matrix(Linker *linker, Op *op) {
  op->matrix = matrix_create(constant(linker, ALL_LANES, FORM_U32));
  arrput(linker->kernel->code->owned, op->matrix);
}

static bool decode_product(Linker *linker, Op *op) {
  const PtxInstruction *instruction = op->instruction;
  if (instruction->operand_count != MATRIX_PARTS) return unsupported(linker, op);
  if (hmgeti(linker->layouts, instruction->mnemonic) < 0) {
    arrput(linker->kernel->code->owned, layout_create(instruction));
    hmput(linker->layouts, instruction->mnemonic, arrlast(linker->kernel->code->owned));
  }
  add_matrix(linker, op);
  op->matrix->layout = hmget(linker->layouts, instruction->mnemonic);
  Handler *fast = linker->input->use_vectors ? vector_product(op->matrix->layout) : NULL;
  op->run = fast ? fast : run_product;
  for (MatrixPart part = 0; part < MATRIX_PARTS; part++) {
    const PtxOperand *elements = instruction->operands[part].elements;
    op->matrix->counts[part] = ptx_fragment(instruction, part).registers;
    for (unsigned r = 0; r < op->matrix->counts[part]; r++) {
      Operand *place = &op->matrix->registers[part][r];
      if (elements[r].kind == PTX_OPERAND_SPECIAL) return unsupported(linker, op);
      if (part == MATRIX_D)
        *place = result_operand(linker, &elements[r]);
      else
        scalar_source(linker, op, &elements[r], place);
    }
  }
  return true;
}

static bool decode_operation(Linker *linker, Op *op, int index) {
  const PtxInstruction *instruction = op->instruction;
  PtxOpcode opcode = instruction->opcode;
  if (instruction->is_opaque) return unsupported(linker, op);
  if (opcode == PTX_OP_CALL) return decode_call(linker, op);
  if (opcode == PTX_OP_MMA || opcode == PTX_OP_WMMA) return decode_product(linker, op);
  if (opcode == PTX_OP_LDMATRIX || opcode == PTX_OP_MOVMATRIX) add_matrix(linker, op);
  if (opcode == PTX_OP_BRA || opcode == PTX_OP_BRX) return decode_branch(linker, op, index);
  if (opcode == PTX_OP_RET || opcode == PTX_OP_EXIT) {
    op->run = opcode == PTX_OP_EXIT || linker->function->is_kernel ? run_exit : run_return;
    op->is_final = op->run == run_exit && instruction->guard == PTX_NONE;
    return true;
  }
  for (int i = 0; i < instruction->operand_count; i++)
    if (!flatten(linker, op, &instruction->operands[i], false)) return false;
  if (opcode == PTX_OP_CVTA || opcode == PTX_OP_ISSPACEP) add_window(linker, op);
  return choose_handler(op, linker->input->use_vectors) || unsupported(linker, op);
}

static void add_slot(OpTiming *timing, unsigned slot) {
  for (unsigned i = 0; i < timing->slot_count; i++)
    if (timing->slots[i] == slot) return;
  if (timing->slot_count == OP_MAX_SLOTS)
    timing->drains = true;
  else
    timing->slots[timing->slot_count++] = (uint16_t)slot;
}

static void add_slots(const Linker *linker, OpTiming *timing, const Operand *operands,
                      unsigned count) {
  for (const Operand *at = operands; at < operands + count; at++) {
    if (at->form >= FORM_PREDICATE && at->index >= linker->reserved.predicates)
      add_slot(timing, linker->routine->size.rows + at->index);
    if (at->form < FORM_PREDICATE && at->bank == BANK_REGISTERS &&
        at->index >= linker->reserved.rows)
      add_slot(timing, at->index);
  }
}

static void add_reads(const Linker *linker, OpTiming *timing, const Op *op) {
  add_slots(linker, timing, &op->guard, 1);
  add_slots(linker, timing, op->source, op->source_count);
  for (MatrixPart part = MATRIX_A; op_multiplies(op) && part < MATRIX_PARTS; part++)
    add_slots(linker, timing, op->matrix->registers[part], op->matrix->counts[part]);
}

static uint8_t copy_role(const Op *op) {
  if (op->instruction->opcode != PTX_OP_CP) return COPY_NONE;
  if (op_copies(op)) return COPY_JOINS;
  if (op_has(op, PTX_MOD_COMMIT_GROUP)) return COPY_COMMITS;
  if (!op_has(op, PTX_MOD_WAIT_GROUP)) return COPY_WAITS;
  return (uint8_t)(COPY_WAITS + 1 + MIN(op->instruction->operands[0].value, COPY_GROUPS - 2));
}

static OpTiming timing_of(const Linker *linker, const Op *op) {
  PtxOpcode opcode = op->instruction->opcode;
  bool loads = opcode == PTX_OP_LD || opcode == PTX_OP_LDU || opcode == PTX_OP_TEX || op_copies(op);
  OpTiming timing = {
      .op_class = (uint8_t)(op->run == run_exit ? OP_EXIT : op_class(op->instruction)),
      .drains = opcode == PTX_OP_CALL || op->run == run_return,
      .copy = copy_role(op),
      .is_load = loads && !op->instruction->timed_as};
  add_slots(linker, &timing, op->result, op->result_count);
  if (op_multiplies(op))
    add_slots(linker, &timing, op->matrix->registers[MATRIX_D], op->matrix->counts[MATRIX_D]);
  if (op_has(op, PTX_MOD_CC)) add_slot(&timing, CARRY_SLOT);
  timing.write_count = timing.slot_count;
  add_reads(linker, &timing, op);
  for (unsigned i = 0; op->guard.index >= linker->reserved.predicates && i < timing.slot_count; i++)
    if (timing.slots[i] == linker->routine->size.rows + op->guard.index)
      timing.guard = (i + 1) & 15;
  if (ptx_reads_carry(op->instruction)) add_slot(&timing, CARRY_SLOT);
  return timing;
}

static bool decode_instruction(Linker *linker, Op *op, int index) {
  const PtxInstruction *instruction = &linker->function->instructions[index];
  op->instruction = instruction;
  op->guard = (Operand){
      instruction->guard == PTX_NONE ? PREDICATE_TRUE : (uint16_t)linker->slots[instruction->guard],
      .form = instruction->is_guard_negated ? FORM_NEGATED : FORM_PREDICATE};
  return decode_operation(linker, op, index);
}

bool decode_bundle(Linker *linker, int first) {
  int last = ptx_bundle_end(linker->function, first) - 1;
  Op *ops = linker->kernel->code->ops, *op = &ops[linker->pcs[first]];
  if (!decode_instruction(linker, op, last)) return false;
  OpTiming timing = timing_of(linker, op);
  if (first < last) op->folded = linker->next_folded;
  for (int i = first; i < last; i++) {
    Op *folded = &ops[linker->next_folded++];
    if (!decode_instruction(linker, folded, i)) return false;
    folded->is_last_folded = i + 1 == last;
    add_reads(linker, &timing, folded);
  }
  linker->kernel->timing[linker->pcs[first]] = timing;
  return 2 * hmlenu(linker->constants) <= UINT16_MAX ||
         fail(linker->error, "a kernel may use at most %d different constants", UINT16_MAX / 2);
}
