/* The matrices of mma and wmma, D = A x B + C, and how a warp's registers hold them.
 *
 * mma's fragments are laid out as the PTX manual says. It leaves wmma's open: here C and D are
 * tiles of mma's, as on NVIDIA's GPUs since Turing, and A and B are in the order of memory, as on
 * Volta. */
#pragma once

#include "csim/ptx/ptx.h"

typedef enum { MATRIX_D, MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_PARTS } MatrixPart;

enum { MATRIX_MAX_REGISTERS = 8, MATRIX_MAX_ELEMENTS = 512 };

typedef struct {
  PtxType type; /* of an element */
  unsigned rows, columns;
  unsigned batch;     /* independent products: 4 for m8n8k4 of halves, else 1 */
  unsigned registers; /* that each lane needs */
  unsigned written;   /* in the operand, which may repeat those */
  bool is_column_major;
} Fragment;

/* For an mma or a wmma that is not opaque, and a part that it has. */
Fragment ptx_fragment(const PtxInstruction *instruction, MatrixPart part);

/* Where a lane's element lies: (which of the batch x rows + row) x columns + column. */
unsigned ptx_fragment_place(const PtxInstruction *instruction, MatrixPart part, unsigned lane,
                            unsigned element);

/* wmma's A and B: piece p of line p % lines, in memory, belongs to lane p % 32. */
typedef struct {
  unsigned lines, line_bytes, piece_bytes;
} FragmentPieces;

FragmentPieces ptx_fragment_pieces(Fragment fragment);

/* The first architecture that has it, such as 80 for sm_80, if it works on matrices, copies
 * asynchronously or is an mbarrier's. Otherwise 0. */
unsigned ptx_architecture_of(const PtxInstruction *instruction);

/* Turns every wmma.load and wmma.store into plain loads and stores. A module needs that to run, and
 * is then no longer fit for ptxas. */
void ptx_split_fragments(PtxModule *module);
