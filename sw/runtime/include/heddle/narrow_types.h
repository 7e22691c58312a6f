/* What the types of 16 bits are built from. */
#pragma once

#include "../cuda_runtime.h"

#define HEDDLE_NARROW __host__ __device__ __forceinline__

namespace __heddle {
/* Rounds toward zero, to the nearest value of T. A NaN gives 0, or the top bit of a 64-bit type. */
template <class T>
HEDDLE_NARROW T saturated(float x) {
  const T least = (T)-1 < 0 ? (T)(1ULL << (8 * sizeof(T) - 1)) : 0, most = ~least;
  if (x != x) return sizeof(T) == 8 ? (T)(1ULL << 63) : 0;
  return x <= (float)least ? least : x >= (float)most ? most : (T)x;
}
}  // namespace __heddle

/* The members through which a volatile T is read and written. */
#define HEDDLE_RAW_ACCESS(T, Raw)                                               \
  HEDDLE_NARROW operator Raw() const { return __builtin_bit_cast(Raw, *this); } \
  HEDDLE_NARROW operator Raw() const volatile {                                 \
    return Raw{*(const volatile unsigned short *)this};                         \
  }                                                                             \
  HEDDLE_NARROW T &operator=(const Raw &raw) { return *this = T(raw); }         \
  HEDDLE_NARROW volatile T &operator=(const Raw &raw) volatile {                \
    *(volatile unsigned short *)this = raw.x;                                   \
    return *this;                                                               \
  }
