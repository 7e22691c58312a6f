/* Builds CUDA programs against Heddle's runtime, with clang or with nvcc.
 *
 * Either way the program needs libcudart.so.13 and holds its PTX in NVIDIA's fat binary format.
 * nvcc adds a cubin for sm_75, from which the runtime reads ptxas's register counts.
 * The compilers' own diagnostics go to stderr. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

typedef enum { COMPILER_CLANG, COMPILER_NVCC } Compiler;

/* Reads "clang" or "nvcc". */
bool cc_compiler_named(const char *name, Compiler *compiler, Error *error);

/* Returns the path of an executable built from the .cu file `source`, for the caller to free, or
 * NULL. It comes from the cache unless a file that the build opened or looked for has changed, or
 * a variable that the compilers read. Concurrent calls are safe. */
char *cc_cached_executable(const char *source, Compiler compiler, Error *error);

/* Makes `executable` the answer of the next cc_cached_executable, also after an exec. That saves a
 * sweep's run from checking the entry a second time. */
void cc_hand_down(const char *executable);

/* The folder that is laid out like a CUDA toolkit, for the caller to free. */
char *cc_toolkit_folder(void);
