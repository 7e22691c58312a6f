/* CUDA's keywords. Outside a CUDA compile, those that choose a side mean nothing. */
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define _Align_ _Alignas /* heddle cc writes this for an alignas after a state space */
#define CUDARTAPI
#define CUDART_CB

/* A default argument, which C++ has and C lacks. */
#ifdef __cplusplus
#define HEDDLE_OR(value) = value
#else
#define HEDDLE_OR(value)
#endif
