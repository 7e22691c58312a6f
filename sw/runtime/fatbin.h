/* NVIDIA's fat binary: the container in which a compiled .cu file carries its device code. */
#pragma once

#include "csim/ptx/ptx.h"

/* `wrapper` is what the program passed to __cudaRegisterFatBinary. */

/* The PTX that is nearest to sm_75, with the options for ptxas applied. The caller frees it. */
PtxModule *fatbin_module(const void *wrapper, Error *error);

/* The same for an image with no wrapper: a fat binary, or PTX's text, called `name` in messages.
 * `size` may be SIZE_MAX. */
PtxModule *fatbin_image(const char *name, const char *image, size_t size, Error *error);

/* A tenth of the __CUDA_ARCH__ with which that PTX was compiled, or 0 if there is none. */
unsigned fatbin_architecture(const void *wrapper);

/* The registers per thread that ptxas gave a kernel, or 0 if no machine code says. */
unsigned fatbin_registers(const void *wrapper, const char *kernel);
