/* Everything that a CUDA program may use without asking. `heddle cc` includes it in each .cu file;
 * a C or C++ file that includes it gets the host's part alone. */
#pragma once

#include "cuda_runtime_api.h"
#include "library_types.h"

/* Programs test this to learn that this header was included. */
#define __CUDA_RUNTIME_H__

/* CUB would name its calls for a profiler, with more of NVTX than is here. */
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

/* Under -rdc, Thrust in device code would launch kernels by calls that are not here. */
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP
#endif

#ifdef __CUDA__
#include "heddle/device.h"
#endif

#ifdef __cplusplus
#include "heddle/overloads.h"
#include "heddle/textures.h"
#endif
