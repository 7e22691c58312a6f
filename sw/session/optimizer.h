/* --opt inside the program: lowers each kernel when it is first used. With any scheduler but
 * auto's, it also compiles it as it is launched, by a profile of its trials.
 *
 * The code as written stays loaded, and the passes work on copies of it. A kernel's first launch
 * may be unlike the rest, so it is tried and compiled again at launches 2, 4, 8 and so on, and
 * whenever its threads have doubled. That costs a number of trials that grows with the logarithm of
 * the run. */
#pragma once

#include "csim/gpu.h"
#include "sw/passes/compiler.h"

/* Start from the options. Their profile is not used. */
typedef struct {
  CompilerOptions options;
  struct Optimized *kernels; /* stb_ds map */
} Optimizer;

/* Lowers a kernel as written with PASS_AUTO, unless it has been. `registers` holds ptxas's count,
 * or 0 to get Heddle's. Returns NULL on an error. Call it before the functions below. */
const Kernel *optimizer_lower(Optimizer *optimizer, const Program *program, const Kernel *kernel,
                              uint32_t *registers, Error *error);

/* Counts a launch of a kernel as written, and says whether to try it and call optimizer_compile. */
bool optimizer_wants_trial(Optimizer *optimizer, const Launch *launch);

/* Adds the trial's counts, which it leaves in the kernel, to the profile, and runs the passes. */
bool optimizer_compile(Optimizer *optimizer, const Program *program, const Launch *launch,
                       Error *error);

/* Puts the compiled kernel in the run, and moves its registers by as many as that needs more than
 * auto's. Where an SM would then hold fewer blocks, auto's kernel goes in instead. */
void optimizer_substitute(Optimizer *optimizer, const Gpu *gpu, KernelRun *run);

/* Frees all its kernels. */
void optimizer_reset(Optimizer *optimizer);
