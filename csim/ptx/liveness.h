/* Which registers hold a value that may still be read, and how many a thread needs at once.
 *
 * Liveness is that of one thread. A guarded write does not end the life of the older value.
 * Results in .reg space are read by every ret. */
#pragma once

#include "csim/ptx/flow.h"

typedef struct {
  int block_count;
  int **live_in, **live_out; /* by block: stb_ds arrays of registers, ascending */
} PtxLiveness;

PtxLiveness ptx_liveness_build(const PtxFunction *function, const PtxFlow *flow);
void ptx_liveness_free(PtxLiveness *liveness);

/* As ptx_uses, with the results that a ret reads. */
void ptx_live_uses(const PtxFunction *function, const PtxInstruction *instruction, PtxUses *uses);

/* The 32-bit machine registers that each of the function's registers fills. A predicate fills none,
 * and nor, until the function is lowered, does a copy of a constant or of a kernel's parameter.
 * The caller frees the result. */
int *ptx_register_weights(const PtxFunction *function);

/* The live registers at one point of a walk backwards through a block, and their total weight. */
typedef struct {
  const PtxFunction *function;
  int *weights, *live_in_walk; /* by register */
  int walk, pressure;
} PtxLiveSet;

PtxLiveSet ptx_live_create(const PtxFunction *function);
void ptx_live_free(PtxLiveSet *set);
void ptx_live_start(PtxLiveSet *set, const PtxLiveness *liveness, int block); /* at its end */
void ptx_live_add(PtxLiveSet *set, const int *registers, int count);
void ptx_live_step_back(PtxLiveSet *set, const PtxInstruction *instruction);

static inline bool ptx_is_live(const PtxLiveSet *set, int reg) {
  return set->live_in_walk[reg] == set->walk;
}

/* The peak weight of live values in whatever a call can reach. */
int ptx_callee_registers(const PtxModule *module, const PtxInstruction *call);

/* Machine registers per thread: the peak weight of live values, through the deepest chain of
 * calls, held within the architecture's 255 and, until it is lowered, .maxnreg. */
int ptx_peak_registers(const PtxModule *module, const PtxFunction *kernel);
