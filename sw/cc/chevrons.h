/* nvcc reads `kernel << <grid, block>> >(...)` as a launch, and editors that know only C++ often
 * leave it so. clang needs each three chevrons together. Nor does it take `__shared__ alignas(16)`,
 * or a register with one percent sign in an asm that has operands. */
#pragma once

#include "sw/cc/build.h"

/* Adds options that make clang read mended copies of `source` and of the files that it includes by
 * a quoted path from its own folder, where they have such forms, or launches in device code
 * (device_launches.h). Lines and names are kept. */
bool mend_chevrons(Build *build, Process *clang, const char *source);
