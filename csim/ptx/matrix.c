#include "csim/ptx/matrix.h"

#include "base/alloc.h"

enum { LANES = 32, TILE = 8, LANES_PER_ROW = 4 };

typedef struct {
  unsigned m, n, k;
} Sides;

static Sides sides_of(const PtxInstruction *instruction) {
  switch (ptx_modifier_among(instruction, PTX_MOD_M8N8K4, PTX_MOD_M32N8K16)) {
    case PTX_MOD_M8N8K4: return (Sides){8, 8, 4};
    case PTX_MOD_M8N8K16: return (Sides){8, 8, 16};
    case PTX_MOD_M16N8K4: return (Sides){16, 8, 4};
    case PTX_MOD_M16N8K8: return (Sides){16, 8, 8};
    case PTX_MOD_M16N8K16: return (Sides){16, 8, 16};
    case PTX_MOD_M16N8K32: return (Sides){16, 8, 32};
    case PTX_MOD_M16N16K8: return (Sides){16, 16, 8};
    case PTX_MOD_M16N16K16: return (Sides){16, 16, 16};
    case PTX_MOD_M8N32K16: return (Sides){8, 32, 16};
    default: return (Sides){32, 8, 16};
  }
}

/* A load or a store names one type, and a wmma of halves only D's and C's. */
static PtxType type_of(const PtxInstruction *instruction, MatrixPart part) {
  const PtxType *types = instruction->types;
  if (!types[1]) return types[0];
  if (types[2]) return types[part];
  return part == MATRIX_D ? types[0] : part == MATRIX_C ? types[1] : PTX_F16;
}

static bool is_factor(MatrixPart part) { return part == MATRIX_A || part == MATRIX_B; }

Fragment ptx_fragment(const PtxInstruction *instruction, MatrixPart part) {
  Sides sides = sides_of(instruction);
  bool names_both = part == MATRIX_B && instruction->types[1];
  bool is_batched = sides.m * sides.k == 32 && type_of(instruction, MATRIX_A) == PTX_F16;
  Fragment fragment = {
      .type = type_of(instruction, part),
      .rows = part == MATRIX_B ? sides.k : sides.m,
      .columns = part == MATRIX_A ? sides.k : sides.n,
      .batch = is_batched ? 4 : 1,
      .is_column_major = ptx_has(instruction, names_both ? PTX_MOD_B_COL : PTX_MOD_COL)};
  unsigned bytes = ptx_type_bytes(fragment.type);
  fragment.registers =
      fragment.batch * fragment.rows * fragment.columns * bytes / LANES / MAX(bytes, 4);
  bool repeats = instruction->opcode == PTX_OP_WMMA && is_factor(part) && fragment.type == PTX_F16;
  fragment.written = repeats ? MATRIX_MAX_REGISTERS : fragment.registers;
  return fragment;
}

FragmentPieces ptx_fragment_pieces(Fragment fragment) {
  unsigned lines = fragment.is_column_major ? fragment.columns : fragment.rows;
  unsigned bytes = fragment.rows * fragment.columns * ptx_type_bytes(fragment.type);
  return (FragmentPieces){lines, bytes / lines, MIN(bytes / LANES, 16)};
}

typedef struct {
  unsigned row, column;
} Cell;

static Cell in_memory_order(Fragment fragment, unsigned lane, unsigned element) {
  FragmentPieces pieces = ptx_fragment_pieces(fragment);
  unsigned per_piece = pieces.piece_bytes / ptx_type_bytes(fragment.type);
  unsigned piece = lane + element / per_piece * LANES, line = piece % pieces.lines;
  unsigned along = piece / pieces.lines * per_piece + element % per_piece;
  return fragment.is_column_major ? (Cell){along, line} : (Cell){line, along};
}

/* Four lanes share each of a tile's eight rows, or for B its columns. Tiles go down, then across.
 */
static Cell in_tiles(Fragment fragment, MatrixPart part, unsigned lane, unsigned element) {
  unsigned run = is_factor(part) ? MAX(4 / ptx_type_bytes(fragment.type), 1) : 2;
  unsigned tile = element / run, line = lane / LANES_PER_ROW;
  unsigned along = lane % LANES_PER_ROW * run + element % run, length = LANES_PER_ROW * run;
  if (part == MATRIX_B) return (Cell){tile * length + along, line};
  unsigned down = fragment.rows / TILE;
  return (Cell){tile % down * TILE + line, tile / down * length + along};
}

/* Each product belongs to four lanes of the lower half of the warp, and four of the upper. */
static Cell in_quad_pairs(Fragment fragment, MatrixPart part, unsigned lane, unsigned element) {
  unsigned own = lane % 4, upper = lane / 16 * 4;
  bool by_column = fragment.is_column_major;
  if (part == MATRIX_A)
    return by_column ? (Cell){upper + element, own} : (Cell){upper + own, element};
  if (part == MATRIX_B)
    return by_column ? (Cell){element, upper + own} : (Cell){own, upper + element};
  if (fragment.type == PTX_F16) return (Cell){upper + own, element};
  return (Cell){upper + (lane & 1) + (element & 2), (element & 5) + (lane & 2)};
}

unsigned ptx_fragment_place(const PtxInstruction *instruction, MatrixPart part, unsigned lane,
                            unsigned element) {
  Fragment fragment = ptx_fragment(instruction, part);
  bool follows_memory = instruction->opcode == PTX_OP_WMMA && is_factor(part);
  Cell cell = follows_memory       ? in_memory_order(fragment, lane, element)
              : fragment.batch > 1 ? in_quad_pairs(fragment, part, lane, element)
                                   : in_tiles(fragment, part, lane, element);
  return (lane / 4 % fragment.batch * fragment.rows + cell.row) * fragment.columns + cell.column;
}

static unsigned product_architecture(const PtxInstruction *instruction) {
  PtxType type = type_of(instruction, MATRIX_A);
  bool is_byte = type == PTX_S8 || type == PTX_U8;
  if (instruction->opcode == PTX_OP_WMMA) {
    if (is_byte || type == PTX_S32) return 72;
    return (type == PTX_F16 || type == PTX_F32) && sides_of(instruction).k == 16 ? 70 : 80;
  }
  if (type == PTX_F16 && ptx_has(instruction, PTX_MOD_M8N8K4)) return 70;
  if (type == PTX_F16 && ptx_has(instruction, PTX_MOD_M16N8K8)) return 75;
  return ptx_has(instruction, PTX_MOD_M8N8K16) ? 75 : 80;
}

unsigned ptx_architecture_of(const PtxInstruction *instruction) {
  switch (instruction->opcode) {
    case PTX_OP_MMA:
    case PTX_OP_WMMA: return product_architecture(instruction);
    case PTX_OP_LDMATRIX:
    case PTX_OP_MOVMATRIX: return 75;
    case PTX_OP_CP:
    case PTX_OP_MBARRIER: return 80;
    default: return 0;
  }
}
