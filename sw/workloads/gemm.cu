// A matrix product blocked in registers: a thread keeps 4 x 8 sums, and takes eight steps of the
// inner dimension at a time.
// usage: gemm [order, a multiple of 64] [inner dimension, a multiple of 8]
#include "workload.h"

#define ROWS 4
#define COLUMNS 8
#define STEPS 8

// C = A' B, so that both operands are read along their rows.
__global__ void gemm(const float *__restrict__ a, const float *__restrict__ b,
                     float *__restrict__ c, int n, int inner) {
  const int across = 64 / COLUMNS;  // threads, which take every eighth column
  int row = thread_y() * ROWS, column = blockIdx.x * 64 + threadIdx.x;
  float sum[ROWS][COLUMNS] = {};
  for (int base = 0; base < inner; base += STEPS)
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
      const float *left = a + (base + step) * n + row, *right = b + (base + step) * n + column;
#pragma unroll
      for (int i = 0; i < ROWS * COLUMNS; i++)
        sum[i / COLUMNS][i % COLUMNS] += left[i / COLUMNS] * right[i % COLUMNS * across];
    }
#pragma unroll
  for (int i = 0; i < ROWS * COLUMNS; i++)
    c[(row + i / COLUMNS) * n + column + i % COLUMNS * across] = sum[i / COLUMNS][i % COLUMNS];
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = multiple_arg(argc, argv, 1, 128, 64), inner = multiple_arg(argc, argv, 2, 16, STEPS);
  float *a = random_below<float>(size_product(inner, n), 8), *b = random_below<float>(inner * n, 8);
  float *want = zeros<float>(size_product(n, n)), *c = upload(want, n * n);
  float *device_a = upload(a, inner * n), *device_b = upload(b, inner * n);
  gemm<<<dim3(n / 64, n / 64), dim3(64 / COLUMNS, 64 / ROWS)>>>(device_a, device_b, c, n, inner);
  for (int k = 0; k < inner; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) want[i * n + j] += a[k * n + i] * b[k * n + j];
  return expect(c, want, n * n);
}
