// Conjugate gradients on a banded sparse matrix with rows of uneven length, restarted for several
// right-hand sides. Five kernels take turns, and the host reads the residual now and then.
// usage: solve [rows] [iterations]
#include "../../../sw/workloads/check.h"

enum { THREADS = 128, RESTART = 40 };

__global__ void multiply(const int *start, const int *column, const float *value, const float *p,
                         float *q, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  float sum = 0;
  for (int i = start[row]; i < start[row + 1]; i++) sum += value[i] * p[column[i]];
  q[row] = sum;
}

__global__ void dot(const float *a, const float *b, float *result, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? a[i] * b[i] : 0;
  for (int apart = 16; apart; apart /= 2) sum += __shfl_down_sync(~0u, sum, apart);
  if (threadIdx.x % 32 == 0) atomicAdd(result, sum);
}

__global__ void advance(float *x, float *r, const float *p, const float *q, const float *dots,
                        int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float step = dots[0] / dots[1];
  x[i] += step * p[i];
  r[i] -= step * q[i];
}

__global__ void turn(float *p, const float *r, const float *dots, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = r[i] + dots[2] / dots[0] * p[i];
}

static int reach(int row) { return 2 + row / 64 % 7; }

int main(int argc, char **argv) {
  int n = arg(argc, argv, 1, 1024), iterations = arg(argc, argv, 2, RESTART), count = 0;
  int *start = zeros<int>(n + 1), *column = zeros<int>(17 * n), blocks = (n - 1) / THREADS + 1;
  float *value = zeros<float>(17 * n), *b = random_below<float>(n, 10);
  for (int row = 0; row < n; start[++row] = count) {
    column[count] = row;
    float *diagonal = &(value[count++] = 0.25f);
    for (int k = -8; k <= 8; k++) {
      int other = row + 37 * k;
      if (!k || other < 0 || other >= n || abs(k) > reach(row) || abs(k) > reach(other)) continue;
      column[count] = other;
      value[count++] = -1;
      ++*diagonal;
    }
  }
  int *starts = upload(start, n + 1), *columns = upload(column, count);
  float *values = upload(value, count), *x = upload(b, n), *r = upload(b, n), *p = upload(b, n);
  float *q = upload(b, n), *all_dots = upload(zeros<float>(2 * RESTART + 1), 2 * RESTART + 1);
  float first = 0, last = 0;
  for (int i = 0; i < iterations; i++) {
    float *dots = all_dots + 2 * (i % RESTART);
    if (i % RESTART == 0) {
      cudaMemcpy(r, b, n * sizeof *b, cudaMemcpyHostToDevice);
      cudaMemcpy(p, r, n * sizeof *b, cudaMemcpyDeviceToDevice);
      cudaMemset(all_dots, 0, (2 * RESTART + 1) * sizeof *dots);
      dot<<<blocks, THREADS>>>(r, r, dots, n);
    }
    multiply<<<blocks, THREADS>>>(starts, columns, values, p, q, n);
    dot<<<blocks, THREADS>>>(p, q, dots + 1, n);
    advance<<<blocks, THREADS>>>(x, r, p, q, dots, n);
    dot<<<blocks, THREADS>>>(r, r, dots + 2, n);
    turn<<<blocks, THREADS>>>(p, r, dots, n);
    if (i % RESTART % 13 == 0)
      CUDA(cudaMemcpy(i ? &last : &first, dots, sizeof last, cudaMemcpyDeviceToHost));
  }
  puts(last < first ? "ok" : "wrong: the residual did not fall");
  return !(last < first);
}
