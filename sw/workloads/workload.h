// More helpers for the workloads, on top of those in check.h.
#pragma once
#include "check.h"

static inline int blocks_for(int items, int per_block) {
  return (items + per_block - 1) / per_block;
}

__device__ inline int thread_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_y() { return blockIdx.y * blockDim.y + threadIdx.y; }

__host__ __device__ inline int clamped(int i, int n) { return min(max(i, 0), n - 1); }

static inline float *random_between(size_t n, float low, float high) {
  float *values = random_below<float>(n, 1024);
  for (size_t i = 0; i < n; i++) values[i] = low + (high - low) * values[i] / 1024;
  return values;
}

template <class T>
static T *device_zeros(size_t n) {
  return upload(zeros<T>(n), n);
}

template <class T>
static T download(const T *device) {
  T value;
  CUDA(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}
