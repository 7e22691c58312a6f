// Host helpers for the self-checking programs. Each prints "ok" and exits 0 only
// when the device's result matches the one computed on the host.
#pragma once
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"

#define CUDA(call)                                                                    \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(2);                                                                        \
    }                                                                                 \
  } while (0)

static inline unsigned next_random(void) {
  static unsigned state = 2463534242u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// A count of zero, or a huge one, is what is left of a size that overflowed.
template <class T>
static T *zeros(size_t n) {
  T *values = n && n <= INT_MAX ? (T *)calloc(n, sizeof(T)) : NULL;
  if (values) return values;
  refuse_size();
}

template <class T>
static T *random_below(size_t n, unsigned limit) {
  T *values = zeros<T>(n);
  for (size_t i = 0; i < n; i++) values[i] = (T)(next_random() % limit);
  return values;
}

template <class T>
static T *upload(const T *host, size_t n) {
  T *device;
  CUDA(cudaMalloc((void **)&device, n * sizeof(T)));
  CUDA(cudaMemcpy(device, host, n * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T>
static int expect(const T *device, const T *want, size_t n, double tolerance = 0) {
  T *got = zeros<T>(n);
  CUDA(cudaGetLastError());
  CUDA(cudaMemcpy(got, device, n * sizeof(T), cudaMemcpyDeviceToHost));
  for (size_t i = 0; i < n; i++) {
    if (got[i] == want[i]) continue;
    if (tolerance > 0 && fabs((double)got[i] - want[i]) <= tolerance * (1 + fabs((double)want[i])))
      continue;
    printf("wrong: element %zu is %.17g, expected %.17g\n", i, (double)got[i], (double)want[i]);
    return 1;
  }
  puts("ok");
  return 0;
}
