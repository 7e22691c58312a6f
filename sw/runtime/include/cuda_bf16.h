/* bfloat16: the upper half of a float. */
#pragma once

#include "cuda_runtime.h"

struct __nv_bfloat16 {
  __nv_bfloat16() = default;
  __host__ __device__ __nv_bfloat16(float x) {
    unsigned bits = __builtin_bit_cast(unsigned, x);
    __bits = (unsigned short)(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
  __host__ __device__ operator float() const {
    return __builtin_bit_cast(float, (unsigned)__bits << 16);
  }

  unsigned short __bits;
};
