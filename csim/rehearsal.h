/* For sampling: running a launch on the functional engine before deciding whether to time it.
 *
 *   if (gpu_rehearse(gpu, &run, &work) == REHEARSED) is_typical(&work) ? gpu_keep(gpu) :
 * gpu_undo(gpu);
 */
#pragma once
#include "csim/gpu.h"

/* What a launch does, as far as that shows without timing. */
typedef struct {
  uint64_t blocks, instructions;
  uint64_t requests; /* for lines of global memory */
  uint64_t longest;  /* the most instructions and requests of one block */
  uint64_t misses;   /* an estimate of the lines that blocks read and the L2 does not hold */
} LaunchWork;

typedef enum {
  REHEARSED,
  REHEARSAL_IMPOSSIBLE, /* it could not be undone: it is too large, or has effects outside memory */
  REHEARSAL_UNFINISHED  /* it faults, waits for something else, or reads the clock */
} Rehearsal;

/* For a GPU that holds no kernel, and a run that it admits. It makes the run untimed. With any
 * outcome but the first, nothing has happened. */
Rehearsal gpu_rehearse(Gpu *gpu, KernelRun *run, LaunchWork *work);

/* Leaves the L2 as the launch would, and prints what it printed. gpu_advance then hands it back. */
void gpu_keep(Gpu *gpu);
void gpu_undo(Gpu *gpu);

/* Whether a kernel may find in the L1s what earlier ones left, which only timed kernels do. */
bool gpu_l1s_outlive_kernels(const Gpu *gpu);
