// Blocked LU factorization without pivoting. Each step factors a diagonal tile, solves the tiles
// beside and below it, and updates the rest. usage: lu [order, a multiple of 16]
#include "workload.h"

#define TILE 16

// This thread's element of a tile.
__device__ float &element(float *a, int n, int tile_row, int tile_column) {
  return a[(tile_row * TILE + threadIdx.y) * n + tile_column * TILE + threadIdx.x];
}

__global__ void factor_diagonal(float *a, int n, int step) {
  __shared__ float tile[TILE][TILE + 1];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = element(a, n, step, step);
  for (int k = 0; k < TILE - 1; k++) {
    __syncthreads();
    if (x == k && y > k) tile[y][k] /= tile[k][k];
    __syncthreads();
    if (x > k && y > k) tile[y][x] -= tile[y][k] * tile[k][x];
  }
  element(a, n, step, step) = tile[y][x];
}

// Blocks with y = 0 take the tiles to the right, and those with y = 1 the tiles below.
__global__ void solve_border(float *a, int n, int step) {
  __shared__ float diagonal[TILE][TILE + 1], tile[TILE][TILE + 1];
  int x = threadIdx.x, y = threadIdx.y, other = step + 1 + blockIdx.x;
  bool below = blockIdx.y;
  float &mine = below ? element(a, n, other, step) : element(a, n, step, other);
  diagonal[y][x] = element(a, n, step, step);
  tile[y][x] = mine;
  __syncthreads();
  if (below) {
    // Threads take the transposed element, so that a column's divisions fall in one warp.
    for (int k = 0; k < TILE; k++) {
      if (y == k) tile[x][k] /= diagonal[k][k];
      __syncthreads();
      if (y > k) tile[x][y] -= tile[x][k] * diagonal[k][y];
    }
  } else {
    for (int k = 0; k < TILE; k++) {
      if (y > k) tile[y][x] -= diagonal[y][k] * tile[k][x];
      __syncthreads();
    }
  }
  mine = tile[y][x];
}

__global__ void update_interior(float *a, int n, int step) {
  __shared__ float lower[TILE][TILE], upper[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = step + 1 + blockIdx.y, column = step + 1 + blockIdx.x;
  lower[y][x] = element(a, n, row, step);
  upper[y][x] = element(a, n, step, column);
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < TILE; k++) sum += lower[y][k] * upper[k][x];
  element(a, n, row, column) -= sum;
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = multiple_arg(argc, argv, 1, 48, TILE), tiles = n / TILE;
  float *want = random_between(size_product(n, n), -1, 1);
  for (int i = 0; i < n; i++) want[i * n + i] += n;  // dominant, so no pivot is small
  float *a = upload(want, n * n);
  dim3 block(TILE, TILE);
  for (int step = 0; step < tiles; step++) {
    int rest = tiles - 1 - step;
    factor_diagonal<<<1, block>>>(a, n, step);
    if (rest == 0) break;
    solve_border<<<dim3(rest, 2), block>>>(a, n, step);
    update_interior<<<dim3(rest, rest), block>>>(a, n, step);
  }
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      want[i * n + k] /= want[k * n + k];
      for (int j = k + 1; j < n; j++) want[i * n + j] -= want[i * n + k] * want[k * n + j];
    }
  return expect(a, want, n * n, 1e-5);
}
