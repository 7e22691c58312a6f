// A separable 9 x 9 blur: a block loads a tile and its halo, filters the rows, then the columns.
// usage: convolve [side, a multiple of 32]
#include "workload.h"

#define RADIUS 4
#define TAPS (2 * RADIUS + 1)
#define WIDTH 32
#define HEIGHT 16
#define THREAD_ROWS 8

__constant__ float weights[TAPS];

__global__ void convolve(const float *in, float *out, int n) {
  __shared__ float tile[HEIGHT + 2 * RADIUS][WIDTH + 2 * RADIUS], rows[HEIGHT + 2 * RADIUS][WIDTH];
  int left = blockIdx.x * WIDTH, top = blockIdx.y * HEIGHT, x = threadIdx.x;
  for (int y = threadIdx.y; y < HEIGHT + 2 * RADIUS; y += THREAD_ROWS)
    for (int i = x; i < WIDTH + 2 * RADIUS; i += WIDTH)
      tile[y][i] = in[clamped(top + y - RADIUS, n) * n + clamped(left + i - RADIUS, n)];
  __syncthreads();
  for (int y = threadIdx.y; y < HEIGHT + 2 * RADIUS; y += THREAD_ROWS) {
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += weights[k] * tile[y][x + k];
    rows[y][x] = sum;
  }
  __syncthreads();
  for (int y = threadIdx.y; y < HEIGHT; y += THREAD_ROWS) {
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += weights[k] * rows[y + k][x];
    out[(top + y) * n + left + x] = sum;
  }
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = multiple_arg(argc, argv, 1, 64, WIDTH);
  const float binomial[TAPS] = {1, 8, 28, 56, 70, 56, 28, 8, 1};
  float *in = random_below<float>(size_product(n, n), 256), *want = zeros<float>(n * n),
        *out = upload(want, n * n);
  CUDA(cudaMemcpyToSymbol(weights, binomial, sizeof binomial));
  convolve<<<dim3(n / WIDTH, n / HEIGHT), dim3(WIDTH, THREAD_ROWS)>>>(upload(in, n * n), out, n);
  for (int i = 0; i < n * n; i++)
    for (int y = 0; y < TAPS; y++)
      for (int x = 0; x < TAPS; x++)
        want[i] += binomial[y] * binomial[x] *
                   in[clamped(i / n + y - RADIUS, n) * n + clamped(i % n + x - RADIUS, n)];
  return expect(out, want, n * n);
}
