/* Tensor-core instructions: mma, wmma.mma, ldmatrix and movmatrix. Private to csim/exec. */
#pragma once

#include "csim/exec/handlers.h"
#include "csim/ptx/matrix.h"

/* Where each lane's elements lie in the matrices. The instructions of one mnemonic share it. */
typedef struct Layout Layout;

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
