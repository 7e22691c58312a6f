/* Runs the GPU model on the SystemC platform: its schedulers become clocked modules, and its DRAM a
 * TLM-2.0 target. docs/memory.md describes the platform.
 *
 *   Systemc *systemc = systemc_open(memory_file, &parts, error);
 *   Gpu *gpu = gpu_create(&parts);
 *   systemc_advance(systemc, gpu, until, &ended, error);     in place of gpu_advance
 *
 * `memory_file` is the C++ source of a user's memory, or NULL for the built-in DRAM model. */
#pragma once

#include "csim/gpu.h"

typedef struct Systemc Systemc;

/* The path of the memory's shared object in the cache, which the caller frees. */
char *systemc_build_memory(const char *file, Error *error);

/* Compiles the user's memory, so that a mistake in it comes before the program starts. */
bool systemc_prepare(const char *memory_file, Error *error);

/* Puts the platform in front of parts->schedulers, which must be set, and in place of parts->dram.
 * SystemC cannot be restarted: a process may open one platform, which lasts until it exits. */
Systemc *systemc_open(const char *memory_file, GpuParts *parts, Error *error);

/* If the platform itself fails, this gives GPU_STOPPED with the reason in `error`. */
GpuOutcome systemc_advance(Systemc *systemc, Gpu *gpu, uint64_t until, KernelRun **ended,
                           Error *error);
