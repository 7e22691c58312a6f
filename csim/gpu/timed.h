/* The timed engine: the SMs, the memory system and the dispatcher, run together cycle by cycle. */
#pragma once
#include "csim/gpu/state.h"

/* Runs the kernel that gpu->chip describes. */
GpuOutcome timed_run(Gpu *gpu, Error *error);
