/* Tensor-core instructions: mma, wmma.mma, ldmatrix and movmatrix. Private to csim/exec. */
#pragma once

#include "csim/exec/handlers.h"
#include "csim/ptx/matrix.h"

enum { TILE = 8 }; /* rows and columns */

/* Where each lane's elements lie in the matrices. The instructions of one mnemonic share it. */
typedef struct Layout {
  Fragment fragments[MATRIX_PARTS];
  uint16_t places[MATRIX_PARTS][MATRIX_MAX_ELEMENTS / WARP_LANES][WARP_LANES];
  uint16_t holders[MATRIX_PARTS][MATRIX_MAX_ELEMENTS]; /* of each place: element x 32 + lane */
} Layout;

Layout *layout_create(const PtxInstruction *product); /* the caller frees it */

/* What such an Op has besides its own operands. */
struct Matrix {
  Op meeting; /* a bar.warp.sync of the whole warp, for lanes that come without the rest */
  const Layout *layout;
  unsigned counts[MATRIX_PARTS];
  Operand registers[MATRIX_PARTS][MATRIX_MAX_REGISTERS];
};

/* `all_lanes` is a constant of 32 ones. */
Matrix *matrix_create(Operand all_lanes);

Handler run_product, run_load_matrix, run_move_matrix;

/* The same bits as run_product's, in AVX2; or NULL. */
Handler *vector_product(const Layout *layout);

static inline bool op_multiplies(const Op *op) {
  return op->instruction->opcode == PTX_OP_MMA || op->instruction->opcode == PTX_OP_WMMA;
}
