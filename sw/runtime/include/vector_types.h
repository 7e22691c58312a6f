/* CUDA's short vectors (char1 to double4), their make_ functions, and dim3. */
#pragma once

#include "host_defines.h"

/* One family of vectors. Pairs and quads are aligned to their size, up to 16 bytes. */
#define HEDDLE_VECTORS(name, T)                                                          \
  typedef struct name##1 { T x; }                                                        \
  name##1;                                                                               \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                            \
  name##2;                                                                               \
  typedef struct name##3 { T x, y, z; }                                                  \
  name##3;                                                                               \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } \
  name##4;                                                                               \
  static inline __host__ __device__ name##1 make_##name##1(T x) {                        \
    name##1 vector = {x};                                                                \
    return vector;                                                                       \
  }                                                                                      \
  static inline __host__ __device__ name##2 make_##name##2(T x, T y) {                   \
    name##2 vector = {x, y};                                                             \
    return vector;                                                                       \
  }                                                                                      \
  static inline __host__ __device__ name##3 make_##name##3(T x, T y, T z) {              \
    name##3 vector = {x, y, z};                                                          \
    return vector;                                                                       \
  }                                                                                      \
  static inline __host__ __device__ name##4 make_##name##4(T x, T y, T z, T w) {         \
    name##4 vector = {x, y, z, w};                                                       \
    return vector;                                                                       \
  }

HEDDLE_VECTORS(char, signed char)
HEDDLE_VECTORS(uchar, unsigned char)
HEDDLE_VECTORS(short, short)
HEDDLE_VECTORS(ushort, unsigned short)
HEDDLE_VECTORS(int, int)
HEDDLE_VECTORS(uint, unsigned)
HEDDLE_VECTORS(long, long)
HEDDLE_VECTORS(ulong, unsigned long)
HEDDLE_VECTORS(longlong, long long)
HEDDLE_VECTORS(ulonglong, unsigned long long)
HEDDLE_VECTORS(float, float)
HEDDLE_VECTORS(double, double)
#undef HEDDLE_VECTORS

/* CUDA 13's quads of 32 bytes, whose names say their alignment. */
#define HEDDLE_QUAD(name, T, bytes)                                        \
  typedef struct __align__(bytes) name {                                   \
    T x, y, z, w;                                                          \
  } name;                                                                  \
  static inline __host__ __device__ name make_##name(T x, T y, T z, T w) { \
    name vector = {x, y, z, w};                                            \
    return vector;                                                         \
  }
#define HEDDLE_QUADS(name, T) HEDDLE_QUAD(name##4_16a, T, 16) HEDDLE_QUAD(name##4_32a, T, 32)
HEDDLE_QUADS(long, long)
HEDDLE_QUADS(ulong, unsigned long)
HEDDLE_QUADS(longlong, long long)
HEDDLE_QUADS(ulonglong, unsigned long long)
HEDDLE_QUADS(double, double)
#undef HEDDLE_QUADS
#undef HEDDLE_QUAD

/* The size of a grid or a block. */
typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
#if __cplusplus >= 201103L
#define HEDDLE_CONSTEXPR constexpr
#else
#define HEDDLE_CONSTEXPR
#endif
  __host__ __device__ HEDDLE_CONSTEXPR dim3(unsigned nx = 1, unsigned ny = 1, unsigned nz = 1)
      : x(nx), y(ny), z(nz) {}
  __host__ __device__ HEDDLE_CONSTEXPR dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __host__ __device__ operator uint3() const { return make_uint3(x, y, z); }
#undef HEDDLE_CONSTEXPR
#endif
} dim3;
