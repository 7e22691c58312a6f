/* The steps of lower_select. Private to csim/lower. */
#pragma once

#include "csim/exec/kernel.h"
#include "csim/lower/lowering.h"

/* These take and leave plain PTX. */

/* Orders the blocks so that only loops jump backwards, each from its end to its start. */
void lay_out(const Lowering *lowering);

/* Gives each value that does not outlive its block a register of its own. */
void split_values(const Lowering *lowering);
void remove_dead_code(const Lowering *lowering);

/* Propagates copies and constants, merges offsets, and removes common subexpressions. It runs the
 * three above as well. */
void simplify(const Lowering *lowering);
void convert_branches(const Lowering *lowering);
void vectorize_shared_loads(const Lowering *lowering);
void unroll(const Lowering *lowering); /* its copies share their registers */
void find_narrow_registers(const Lowering *lowering);

/* This makes bundles, and the rest keep them. */
void fold(const Lowering *lowering);
void coalesce_moves(const Lowering *lowering);
void expand(const Lowering *lowering);
void hoist_invariants(const Lowering *lowering);
void add_convergence(const Lowering *lowering);

/* A PTX_OP_STEP with the lines of `origin`, and zeroed operands. */
PtxInstruction make_step(const Lowering *lowering, const PtxInstruction *origin, OpClass class,
                         int operand_count);
