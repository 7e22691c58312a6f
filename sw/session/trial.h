/* A trial: a launch run ahead of time, only to count its branches, or its cycles alone.
 *
 * It runs in a fork of the process, which sees all the memory that the launch will and copies only
 * the pages that it writes. So nothing is left of its stores, allocations, output or faults, and
 * the program's other threads never see them. */
#pragma once

#include "csim/gpu.h"

/* Sets the `branches` of the launch's kernel. `parts` are the GPU's. A launch that is still going
 * after `limit` warp instructions, or faults, gives its counts so far. */
bool trial_run(Gpu *gpu, const GpuParts *parts, KernelRun run, uint64_t limit, Error *error);

/* The cycles that a timed launch would take with the GPU to itself, or 0 if it does not end so. */
uint64_t trial_time(Gpu *gpu, const GpuParts *parts, KernelRun run);
