/* The timed engine: the SMs, the memory system and the dispatcher, run together cycle by cycle. */
#pragma once
#include "csim/gpu/state.h"

void timed_submit(Gpu *gpu, Job job);

/* As gpu_advance. With GPU_DONE, the kernels that have ended are in gpu->ended. */
GpuOutcome timed_advance(Gpu *gpu, uint64_t until, Error *error);
