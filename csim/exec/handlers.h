/* The code behind each family of instructions. Private to csim/exec.
 *
 * A function that chooses is given an Op whose operands are decoded, and returns NULL for a form
 * that it does not have. */
#pragma once

#include "csim/exec/op.h"

/* Pure arithmetic, one lane at a time through op->scalar: the definition of every result. */
Handler run_lanes;
Scalar *integer_scalar(const Op *op);
Scalar *bits_scalar(const Op *op);
Scalar *floating_scalar(const Op *op);
Scalar *compare_scalar(const Op *op);
Scalar *convert_scalar(const Op *op);
Scalar *video_scalar(const Op *op);
unsigned relation_of(const PtxInstruction *instruction);

/* The same results for the common forms, eight lanes at a time. */
bool vector_is_available(void);
Handler *vector_arithmetic(const Op *op);
Handler *vector_access(const Op *op);

/* Does an untimed tex for those lanes that it can, and returns them. `texture` is the first's. */
LaneMask vector_sample(const Warp *warp, const Op *op, LaneMask lanes, const Texture *texture,
                       unsigned dimensions);

/* Puts a special register, or an address in the function's frame, into ROW_SCRATCH. */
Handler run_prepare;
enum { SPECIAL_FRAME = PTX_SPECIAL_COUNT };

Handler run_access, run_copy, run_mbarrier;
Handler run_branch, run_indexed_branch, run_call, run_return, run_exit, run_trap;
Handler run_barrier, run_collective, run_active_mask;
Handler *texture_handler(const Op *op, bool use_vectors);

/* The functions that the device's runtime provides, such as vprintf. */
Handler *builtin_handler(const char *name, const Call *call);
void builtin_mark(Kernel *kernel, const Op *op); /* with what it does behind the caches' back */

/* Whether it is a cp.async that moves data. */
static inline bool op_copies(const Op *op) {
  return op->instruction->opcode == PTX_OP_CP && op->access_bytes && op->kind == ACCESS_LOAD;
}
