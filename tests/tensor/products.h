/* What the programs that check matrix products share. Elements are small whole numbers, so that
 * every type holds them and every order of additions gives the same sums. With $NOISE they are any
 * bits, and a hash of each result is printed in place of a check. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROOM = 2048 };

static int wrong_products;

template <class T>
static T *some_numbers(unsigned seed) {
  T *numbers;
  cudaMallocManaged(&numbers, ROOM * sizeof(T));
  for (int i = 0; i < ROOM; i++) {
    seed = seed * 1664525 + 1013904223;
    numbers[i] = (T)(float)((int)(seed >> 29) - ((float)(T)-1.0F < 0 ? 4 : 0));
  }
  for (size_t i = 0; getenv("NOISE") && i < ROOM * sizeof(T); i++) {
    seed = seed * 1664525 + 1013904223;
    ((unsigned char *)numbers)[i] = seed >> 24;
  }
  return numbers;
}

template <>
unsigned char *some_numbers(unsigned seed) {
  return (unsigned char *)some_numbers<signed char>(seed);
}

/* Where element (row, column) is, in elements. */
struct Steps {
  int row, column;
  __host__ __device__ int at(int r, int c) const { return r * row + c * column; }
};

template <class T, class C, class D>
static void check_product(const char *name, int m, int n, int k, const T *a, Steps in_a, const T *b,
                          Steps in_b, const C *c, Steps in_c, const D *d, Steps in_d) {
  bool is_right = cudaDeviceSynchronize() == cudaSuccess;
  if (getenv("NOISE")) {
    unsigned long hash = is_right;
    for (size_t i = 0; i < ROOM * sizeof(D); i++) hash = hash * 131 + ((unsigned char *)d)[i];
    return (void)printf("%lx\n", hash);
  }
  for (int i = 0; i < m * n; i++) {
    float sum = (float)c[in_c.at(i / n, i % n)];
    for (int j = 0; j < k; j++) sum += (float)a[in_a.at(i / n, j)] * (float)b[in_b.at(j, i % n)];
    is_right &= sum == (float)d[in_d.at(i / n, i % n)];
  }
  if (!is_right) printf("wrong: %s\n", name);
  wrong_products += !is_right;
}

static int verdict() {
  if (!wrong_products) puts("ok");
  return wrong_products != 0;
}
