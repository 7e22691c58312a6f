/* What the files of the driver API share. */
#pragma once

#include "sw/runtime/include/cuda.h"
#include "sw/runtime/state.h"

static inline CUresult result_of(cudaError_t status) {
  if (status == cudaErrorInvalidConfiguration) return CUDA_ERROR_INVALID_VALUE;
  return status == cudaErrorInvalidDeviceFunction ? CUDA_ERROR_INVALID_HANDLE : (CUresult)status;
}
