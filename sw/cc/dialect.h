/* What nvcc takes in a source and clang does not: `kernel << <grid, block>> >(...)`, as editors
 * that know only C++ often leave it; `__shared__ alignas(16)`; and a register with one percent sign
 * in an asm that has operands. */
#pragma once

#include "sw/cc/build.h"

/* Adds options that make clang read mended copies of `source` and of the files that it includes by
 * a quoted path from its own folder, where they have such forms, or launches in device code
 * (device_launches.h). Lines and names are kept. */
bool dialect_mend(Build *build, Process *clang, const char *source);
