// Tiled matrix product: two barriers a tile. usage: matmul [order, a multiple of 16]
#include "workload.h"

#define TILE 16

__global__ void matmul(const float *a, const float *b, float *c, int n) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int base = 0; base < n; base += TILE) {
    left[y][x] = a[row * n + base + x];
    right[y][x] = b[(base + y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = multiple_arg(argc, argv, 1, 48, TILE);
  float *a = random_below<float>(size_product(n, n), 8), *b = random_below<float>(n * n, 8),
        *want = zeros<float>(n * n);
  float *c = upload(want, n * n), *device_a = upload(a, n * n), *device_b = upload(b, n * n);
  matmul<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(device_a, device_b, c, n);
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) want[i * n + j] += a[i * n + k] * b[k * n + j];
  return expect(c, want, n * n);
}
