/* A product is worked out on dense copies of its matrices. Products of halves, bfloat16 and tf32
 * are exact, and are added to C in the order of k, each sum rounded to the nearest float. */
#include "csim/exec/matrix.h"

#include <math.h>
#include <string.h>

#include "csim/exec/real.h"
#include "csim/exec/spaces.h"

enum { TILE_ROW_BYTES = 16, MAX_MEETINGS = 2 * WARP_LANES };

static unsigned per_register(PtxType type) { return MAX(4 / ptx_type_bytes(type), 1); }

Layout *layout_create(const PtxInstruction *product) {
  Layout *layout = xcalloc(1, sizeof *layout);
  for (MatrixPart part = 0; part < MATRIX_PARTS; part++) {
    Fragment fragment = layout->fragments[part] = ptx_fragment(product, part);
    for (unsigned element = 0; element < fragment.registers * per_register(fragment.type);
         element++)
      for (unsigned l = 0; l < WARP_LANES; l++) {
        unsigned place = ptx_fragment_place(product, part, l, element);
        layout->places[part][element][l] = (uint16_t)place;
        layout->holders[part][place] = (uint16_t)(element * WARP_LANES + l);
      }
  }
  return layout;
}

Matrix *matrix_create(Operand all_lanes) {
  static const PtxInstruction warp_sync = {
      .opcode = PTX_OP_BAR, .modifiers[PTX_MOD_SYNC / 64] = UINT64_C(1) << PTX_MOD_SYNC % 64};
  Matrix *matrix = xcalloc(1, sizeof *matrix);
  matrix->meeting = (Op){.run = run_collective,
                         .guard = {PREDICATE_TRUE, .form = FORM_PREDICATE},
                         .source[0] = all_lanes,
                         .source_count = 1,
                         .instruction = &warp_sync};
  return matrix;
}

/* Lanes that were sent ahead of the others wait for them, and then all try again. */
static Step wait_for_warp(Warp *warp, const Op *op, LaneMask lanes) {
  LaneMask missing = paths_missing(warp, ALL_LANES);
  if (!missing || lanes != warp->active || ++warp->stacks->meetings > MAX_MEETINGS)
    return warp_fault(warp, op, first_lane(lanes), FAULT_ILLEGAL_INSTRUCTION,
                      "%s needs all 32 lanes of a warp, but only those of 0x%08x run it",
                      op->instruction->mnemonic, lanes);
  warp->pc--;
  return paths_wait(warp, &op->matrix->meeting, missing);
}

typedef union {
  _Alignas(64) float single[MATRIX_MAX_ELEMENTS];
  uint32_t word[MATRIX_MAX_ELEMENTS];
  int32_t integer[MATRIX_MAX_ELEMENTS];
  double wide[MATRIX_MAX_ELEMENTS / 2];
} Dense;

/* The bits of the float that equals a half. A subnormal is made as a difference of normal floats.
 */
static inline uint32_t widen_half(uint32_t half) {
  enum { SHIFT = 23 - 10, REBIAS = (127 - 15) << 23, EXPONENT = 0x7c00 };
  uint32_t normal = ((half & 0x7fff) << SHIFT) + REBIAS, raised = normal + (1 << 23), subnormal;
  float value;
  memcpy(&value, &raised, sizeof value);
  value -= 0x1p-14F;
  memcpy(&subnormal, &value, sizeof value);
  uint32_t is_small = -(uint32_t)((half & EXPONENT) == 0);
  uint32_t is_special = -(uint32_t)((half & EXPONENT) == EXPONENT);
  return (half & 0x8000) << 16 | (subnormal & is_small) |
         ((normal + (REBIAS & is_special)) & ~is_small);
}

/* One element of each lane's register, as a float's bits or an integer. */
static Row unpack(PtxType type, const Row *packed, unsigned element) {
  Row row;
  unsigned shift = 32 / per_register(type) * element;
#define EACH_LANE(expression)                 \
  for (unsigned l = 0; l < WARP_LANES; l++) { \
    uint32_t bits = packed->lane[l] >> shift; \
    row.lane[l] = (uint32_t)(expression);     \
  }                                           \
  return row
  switch (type) {
    case PTX_F16: EACH_LANE(widen_half(bits));
    case PTX_BF16: EACH_LANE(bits << 16);
    case PTX_TF32: EACH_LANE(bits & 0xffffe000);
    case PTX_S8: EACH_LANE((int32_t)(bits << 24) >> 24);
    case PTX_U8: EACH_LANE(bits & 0xff);
    default: return *packed;
  }
#undef EACH_LANE
}

static void gather(const Warp *warp, const Matrix *matrix, MatrixPart part, Dense *dense) {
  PtxType type = matrix->layout->fragments[part].type;
  const uint16_t(*places)[WARP_LANES] = matrix->layout->places[part];
  for (unsigned r = 0, count = per_register(type); r < matrix->counts[part]; r++) {
    const Row *packed = row_of(warp, matrix->registers[part][r]);
    for (unsigned element = 0; element < count; element++, places++) {
      Row row = unpack(type, packed, element);
      if (type == PTX_F64)
        for (unsigned l = 0; l < WARP_LANES; l++)
          dense->wide[(*places)[l]] = real_decode(type, row_read(packed, FORM_64, l));
      else
        for (unsigned l = 0; l < WARP_LANES; l++) dense->word[(*places)[l]] = row.lane[l];
    }
  }
}

static void scatter(const Warp *warp, const Matrix *matrix, const Dense *dense) {
  PtxType type = matrix->layout->fragments[MATRIX_D].type;
  const uint16_t(*places)[WARP_LANES] = matrix->layout->places[MATRIX_D];
  for (unsigned r = 0; r < matrix->counts[MATRIX_D]; r++, places += per_register(type)) {
    Operand result = matrix->registers[MATRIX_D][r];
    Row *row = row_of(warp, result);
    if (type == PTX_F64)
      for (unsigned l = 0; l < WARP_LANES; l++)
        row_write(row, result.form, l, real_encode(type, dense->wide[places[0][l]]));
    else if (type == PTX_F16)
      for (unsigned l = 0; l < WARP_LANES; l++)
        row->lane[l] = (uint32_t)(real_encode(type, dense->single[places[0][l]]) |
                                  real_encode(type, dense->single[places[1][l]]) << 16);
    else
      for (unsigned l = 0; l < WARP_LANES; l++) row->lane[l] = dense->word[places[0][l]];
  }
}

typedef struct {
  unsigned rows, columns, depth; /* rows of all the batch */
  unsigned batch_rows;
} Product;

/* The B that goes with a row of A. */
static unsigned first_of_b(Product product, unsigned row) {
  return row / product.batch_rows * product.depth * product.columns;
}

/* A double holds each product, and is so much wider than a float that rounding twice is harmless.
 */
static void multiply_floats(Product product, const Dense *restrict a, const Dense *restrict b,
                            Dense *restrict sums) {
  for (unsigned row = 0; row < product.rows; row++)
    for (unsigned column = 0; column < product.columns; column += TILE) {
      const float *factors = &b->single[first_of_b(product, row) + column];
      float *sum = &sums->single[row * product.columns + column];
      for (unsigned k = 0; k < product.depth; k++, factors += product.columns) {
        double factor = a->single[row * product.depth + k];
        for (unsigned i = 0; i < TILE; i++) sum[i] = (float)(sum[i] + factor * factors[i]);
      }
    }
  for (unsigned at = 0; at < product.rows * product.columns; at++)
    if (isnan(sums->single[at])) sums->word[at] = INT32_MAX;
}

static void multiply_others(Product product, const Op *op, const Dense *a, const Dense *b,
                            Dense *sums) {
  for (unsigned at = 0; at < product.rows * product.columns; at++) {
    unsigned in_a = at / product.columns * product.depth, in_b = at % product.columns;
    if (op->instruction->types[0] == PTX_F64) {
      for (unsigned k = 0; k < product.depth; k++)
        sums->wide[at] =
            fma(a->wide[in_a + k], b->wide[in_b + k * product.columns], sums->wide[at]);
      continue;
    }
    int64_t sum = sums->integer[at];
    for (unsigned k = 0; k < product.depth; k++)
      sum += (int64_t)a->integer[in_a + k] * b->integer[in_b + k * product.columns];
    if (op_has(op, PTX_MOD_SATFINITE)) sum = MAX(MIN(sum, INT32_MAX), INT32_MIN);
    sums->word[at] = (uint32_t)sum;
  }
}

Step run_product(Warp *warp, const Op *op, LaneMask lanes) {
  if (lanes != ALL_LANES) return wait_for_warp(warp, op, lanes);
  warp->stacks->meetings = 0;
  const Matrix *matrix = op->matrix;
  const Fragment *of_a = &matrix->layout->fragments[MATRIX_A];
  const Fragment *of_d = &matrix->layout->fragments[MATRIX_D];
  Product product = {of_d->batch * of_d->rows, of_d->columns, of_a->columns, of_d->rows};
  Dense a, b, sums;
  gather(warp, matrix, MATRIX_A, &a);
  gather(warp, matrix, MATRIX_B, &b);
  gather(warp, matrix, MATRIX_C, &sums);
  if (of_d->type == PTX_F32 || of_d->type == PTX_F16)
    multiply_floats(product, &a, &b, &sums);
  else
    multiply_others(product, op, &a, &b, &sums);
  scatter(warp, matrix, &sums);
  return STEP_NEXT;
}

/* An 8 x 8 tile of 16-bit elements, in which lane l holds two of row l / 4. */
static Row transposed(const Row *tile) {
  Row row;
  for (unsigned l = 0; l < WARP_LANES; l++) {
    unsigned column = l / 4, holder = l % 4 * TILE + column / 2, shift = column % 2 * 16;
    row.lane[l] = (tile->lane[holder] >> shift & 0xffff) | tile->lane[holder + 4] >> shift << 16;
  }
  return row;
}

Step run_move_matrix(Warp *warp, const Op *op, LaneMask lanes) {
  if (lanes != ALL_LANES) return wait_for_warp(warp, op, lanes);
  warp->stacks->meetings = 0;
  *row_of(warp, op->result[0]) = transposed(row_of(warp, op->source[0]));
  return STEP_NEXT;
}

/* Eight lanes give the addresses of each tile's rows. */
Step run_load_matrix(Warp *warp, const Op *op, LaneMask lanes) {
  if (lanes != ALL_LANES) return wait_for_warp(warp, op, lanes);
  warp->stacks->meetings = 0;
  Access own, *access = warp->access ? warp->access : &own;
  unsigned rows = TILE * op->result_count;
  access_begin(access, warp, op, SPACE_SHARED, ALL_LANES >> (WARP_LANES - rows));
  for (unsigned l = 0; l < rows; l++)
    if (!shared_address(warp, op, l, false, &access->address[l])) return STEP_FAULT;
  for (unsigned tile = 0; tile < op->result_count; tile++) {
    Row *result = row_of(warp, op->result[tile]);
    for (unsigned row = 0; row < TILE; row++)
      memcpy(&result->lane[4 * row],
             warp->block->shared + (int64_t)access->address[TILE * tile + row], TILE_ROW_BYTES);
    if (op_has(op, PTX_MOD_TRANS)) *result = transposed(result);
  }
  return STEP_ACCESS;
}
