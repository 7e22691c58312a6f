/* wmma.load and wmma.store as plain accesses, with the addresses that matrix.h's layouts ask for.
 */
#include "base/alloc.h"
#include "base/bits.h"
#include "csim/ptx/edit.h"
#include "csim/ptx/matrix.h"

enum { LANES = 32, TILE = 8 };

typedef struct {
  PtxModule *module;
  PtxFunction *function;
  PtxInstruction *code; /* stb_ds array */

  /* The instruction in hand. */
  const PtxInstruction *origin;
  Fragment fragment;
  bool stores;
  PtxOperand *registers;
  PtxOperand stride; /* in elements */
  PtxSpace space;
  uint64_t offset;
} Splitter;

static PtxOperand number(unsigned value) {
  return (PtxOperand){PTX_OPERAND_IMMEDIATE, PTX_U32, .value = value};
}

static PtxOperand new_register(Splitter *splitter, PtxType type) {
  return (PtxOperand){PTX_OPERAND_REGISTER, type,
                      .index = ptx_add_register(splitter->module, splitter->function, "%w", type)};
}

/* Several operands as a vector, or one as itself. */
static PtxOperand group(Splitter *splitter, const PtxOperand *elements, unsigned count,
                        bool is_written) {
  PtxOperand *copies = ptx_allocate(splitter->module, count * sizeof *copies);
  for (unsigned i = 0; i < count; i++) {
    copies[i] = elements[i];
    copies[i].is_written = is_written;
  }
  if (count == 1) return *copies;
  return (PtxOperand){PTX_OPERAND_VECTOR, copies->type, is_written, .count = (int)count,
                      .elements = copies};
}

static PtxInstruction *emit(Splitter *splitter, const char *mnemonic, const PtxOperand *operands,
                            int count) {
  PtxInstruction instruction = ptx_make_instruction(splitter->module, mnemonic, count);
  instruction.line = splitter->origin->line;
  instruction.source = splitter->origin->source;
  for (int i = 0; i < count; i++) instruction.operands[i] = operands[i];
  arrput(splitter->code, instruction);
  return &arrlast(splitter->code);
}

static void emit_guarded(Splitter *splitter, const char *mnemonic, PtxOperand to, PtxOperand from) {
  PtxInstruction *instruction = emit(splitter, mnemonic, (PtxOperand[]){to, from}, 2);
  instruction->guard = splitter->origin->guard;
  instruction->is_guard_negated = splitter->origin->is_guard_negated;
}

#define COMPUTE(splitter, type, mnemonic, ...)                        \
  compute(splitter, type, mnemonic, (PtxOperand[]){{0}, __VA_ARGS__}, \
          (int)COUNT_OF(((PtxOperand[]){{0}, __VA_ARGS__})))

static PtxOperand compute(Splitter *splitter, PtxType type, const char *mnemonic,
                          PtxOperand *operands, int count) {
  PtxOperand result = new_register(splitter, type);
  operands[0] = group(splitter, &result, 1, true);
  emit(splitter, mnemonic, operands, count);
  return result;
}

/* base + count x bytes */
static PtxOperand advance(Splitter *splitter, PtxOperand base, PtxOperand count, unsigned bytes) {
  if (ptx_type_bytes(base.type) == 4)
    return COMPUTE(splitter, PTX_U32, "mad.lo.u32", count, number(bytes), base);
  PtxOperand distance = COMPUTE(splitter, PTX_U64, "mul.wide.u32", count, number(bytes));
  return COMPUTE(splitter, PTX_U64, "add.u64", base, distance);
}

/* With the lane's number as high << shift | low: base + line x stride + along x run elements, where
 * the line is `line_step` times the low part, or if `is_line_high` the high part. */
static PtxOperand lane_address(Splitter *splitter, PtxOperand base, unsigned shift,
                               bool is_line_high, unsigned line_step, unsigned run) {
  PtxOperand special = {PTX_OPERAND_SPECIAL, PTX_U32, .index = PTX_SREG_LANEID};
  PtxOperand lane = COMPUTE(splitter, PTX_U32, "mov.u32", special);
  PtxOperand high = COMPUTE(splitter, PTX_U32, "shr.u32", lane, number(shift));
  PtxOperand low = COMPUTE(splitter, PTX_U32, "and.b32", lane, number((1U << shift) - 1));
  PtxOperand line = is_line_high ? high : low;
  if (line_step > 1) line = COMPUTE(splitter, PTX_U32, "mul.lo.u32", line, number(line_step));
  PtxOperand along =
      COMPUTE(splitter, PTX_U32, "mul.lo.u32", is_line_high ? low : high, number(run));
  PtxOperand element = COMPUTE(splitter, PTX_U32, "mad.lo.u32", line, splitter->stride, along);
  return advance(splitter, base, element, ptx_type_bytes(splitter->fragment.type));
}

static PtxOperand lines_further(Splitter *splitter, PtxOperand address, unsigned lines) {
  unsigned bytes = lines * ptx_type_bytes(splitter->fragment.type);
  return lines ? advance(splitter, address, splitter->stride, bytes) : address;
}

static void move(Splitter *splitter, PtxOperand base, unsigned offset, const PtxOperand *values,
                 unsigned count) {
  bool is_generic = splitter->space == PTX_SPACE_GENERIC;
  const char *mnemonic =
      ptx_format(splitter->module, "%s%s%s%s.%s", splitter->stores ? "st" : "ld",
                 is_generic ? "" : ".", is_generic ? "" : ptx_space_name(splitter->space),
                 count == 1   ? ""
                 : count == 2 ? ".v2"
                              : ".v4",
                 ptx_type_name(values->type));
  PtxOperand address = {PTX_OPERAND_ADDRESS, .count = 1, .value = splitter->offset + offset,
                        .elements = ptx_allocate(splitter->module, sizeof base)};
  *address.elements = base;
  PtxOperand data = group(splitter, values, count, !splitter->stores);
  emit_guarded(splitter, mnemonic, splitter->stores ? address : data,
               splitter->stores ? data : address);
  arrlast(splitter->code).modifiers[PTX_MOD_SYNC / 64] |= bit(PTX_MOD_SYNC % 64); /* as wmma's */
}

static void load_factor(Splitter *splitter, PtxOperand base) {
  Fragment fragment = splitter->fragment;
  FragmentPieces pieces = ptx_fragment_pieces(fragment);
  PtxOperand *registers = splitter->registers;
  unsigned per_piece = pieces.piece_bytes / ptx_type_bytes(registers->type);
  PtxOperand address = lane_address(splitter, base, bits_first(pieces.lines), false, 1,
                                    pieces.piece_bytes / ptx_type_bytes(fragment.type));
  for (unsigned r = 0; r < fragment.registers; r += per_piece)
    move(splitter, address, r / per_piece * LANES / pieces.lines * pieces.piece_bytes,
         &registers[r], per_piece);
  for (unsigned r = fragment.registers; r < fragment.written; r++)
    emit_guarded(splitter, "mov.b32", registers[r],
                 group(splitter, &registers[r % fragment.registers], 1, false));
}

static void move_rows(Splitter *splitter, PtxOperand base) {
  Fragment fragment = splitter->fragment;
  unsigned bytes = ptx_type_bytes(fragment.type), per_tile = bytes == 2 ? 1 : 2;
  unsigned down = fragment.rows / TILE;
  PtxOperand first = lane_address(splitter, base, 2, true, 1, 2);
  for (unsigned row = 0; row < down; row++) {
    PtxOperand address = lines_further(splitter, first, row * TILE);
    for (unsigned across = 0; across < fragment.columns / TILE; across++)
      move(splitter, address, across * TILE * bytes,
           &splitter->registers[(across * down + row) * per_tile], per_tile);
  }
}

/* A register's two halves are in different columns. */
static void move_halves(Splitter *splitter, const PtxOperand columns[2], unsigned offset,
                        PtxOperand pair) {
  PtxOperand halves[] = {new_register(splitter, PTX_B16), new_register(splitter, PTX_B16)};
  PtxOperand parts = group(splitter, halves, 2, splitter->stores);
  parts.type = PTX_B32;
  if (splitter->stores) emit(splitter, "mov.b32", (PtxOperand[]){parts, pair}, 2);
  for (unsigned i = 0; i < 2; i++) move(splitter, columns[i], offset, &halves[i], 1);
  if (!splitter->stores) emit_guarded(splitter, "mov.b32", pair, parts);
}

static void move_columns(Splitter *splitter, PtxOperand base) {
  Fragment fragment = splitter->fragment;
  unsigned bytes = ptx_type_bytes(fragment.type), down = fragment.rows / TILE;
  PtxOperand first = lane_address(splitter, base, 2, false, 2, 1);
  for (unsigned across = 0; across < fragment.columns / TILE; across++) {
    PtxOperand columns[2];
    for (unsigned i = 0; i < 2; i++) columns[i] = lines_further(splitter, first, across * TILE + i);
    for (unsigned row = 0; row < down; row++) {
      unsigned tile = across * down + row, offset = row * TILE * bytes;
      if (bytes == 2) move_halves(splitter, columns, offset, splitter->registers[tile]);
      for (unsigned i = 0; bytes > 2 && i < 2; i++)
        move(splitter, columns[i], offset, &splitter->registers[2 * tile + i], 1);
    }
  }
}

static void split_access(Splitter *splitter) {
  const PtxInstruction *origin = splitter->origin;
  bool is_a = ptx_has(origin, PTX_MOD_A), is_b = ptx_has(origin, PTX_MOD_B);
  Fragment fragment = ptx_fragment(origin, is_a ? MATRIX_A : is_b ? MATRIX_B : MATRIX_C);
  splitter->fragment = fragment;
  splitter->stores = ptx_has(origin, PTX_MOD_STORE);
  splitter->registers = origin->operands[splitter->stores].elements;
  splitter->stride = origin->operand_count > 2
                         ? origin->operands[2]
                         : number(fragment.is_column_major ? fragment.rows : fragment.columns);
  const PtxOperand *address = &origin->operands[!splitter->stores];
  PtxOperand base = *address->elements;
  splitter->offset = address->value;
  splitter->space = base.kind == PTX_OPERAND_VARIABLE ? base.variable->space : origin->space;
  if (base.kind != PTX_OPERAND_REGISTER) {
    base.type = PTX_U64;
    base = COMPUTE(splitter, PTX_U64, "mov.u64", base);
  }
  if (is_a || is_b)
    load_factor(splitter, base);
  else
    (fragment.is_column_major ? move_columns : move_rows)(splitter, base);
}

/* Names the registers that count in place of their copies, which then need not be made. */
static void skip_copies(const PtxInstruction *product) {
  for (MatrixPart part = MATRIX_A; part <= MATRIX_B; part++) {
    Fragment fragment = ptx_fragment(product, part);
    PtxOperand *registers = product->operands[part].elements;
    for (unsigned r = fragment.registers; r < fragment.written; r++)
      registers[r] = registers[r % fragment.registers];
  }
}

static bool is_wmma(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_WMMA && !instruction->is_opaque;
}

static void split_function(PtxModule *module, PtxFunction *function) {
  size_t count = arrlenu(function->instructions), first = 0;
  while (first < count && !is_wmma(&function->instructions[first])) first++;
  if (first == count) return;
  Splitter splitter = {module, .function = function};
  int *moved_to = xcalloc(count + 1, sizeof *moved_to);
  for (size_t i = 0; i < count; i++) {
    const PtxInstruction *instruction = splitter.origin = &function->instructions[i];
    moved_to[i] = (int)arrlen(splitter.code);
    if (is_wmma(instruction) && !ptx_has(instruction, PTX_MOD_MMA)) {
      split_access(&splitter);
      splitter.code[moved_to[i]].pragma = instruction->pragma;
      continue;
    }
    if (is_wmma(instruction)) skip_copies(instruction);
    arrput(splitter.code, *instruction);
  }
  ptx_replace_code(function, splitter.code, moved_to);
  free(moved_to);
}

void ptx_split_fragments(PtxModule *module) {
  for (size_t i = 0; i < arrlenu(module->functions); i++)
    split_function(module, module->functions[i]);
}
