// Exclusive prefix sums: an up-sweep and a down-sweep in each block, then the same on the blocks'
// totals. usage: scan [elements]
#include "workload.h"

#define THREADS 256
#define SPAN (2 * THREADS)

__global__ void scan(int *data, int *totals, int n) {
  __shared__ int tree[SPAN];
  int t = threadIdx.x, base = blockIdx.x * SPAN;
  for (int i = t; i < SPAN; i += THREADS) tree[i] = base + i < n ? data[base + i] : 0;
  for (int step = 1; step < 2 * blockDim.x; step *= 2) {
    __syncthreads();
    int right = 2 * step * (t + 1) - 1;
    if (right < SPAN) tree[right] += tree[right - step];
  }
  if (t == 0) {
    totals[blockIdx.x] = tree[SPAN - 1];
    tree[SPAN - 1] = 0;
  }
  for (int step = blockDim.x; step > 0; step /= 2) {
    __syncthreads();
    int right = 2 * step * (t + 1) - 1;
    if (right < SPAN) {
      int left = tree[right - step];
      tree[right - step] = tree[right];
      tree[right] += left;
    }
  }
  __syncthreads();
  for (int i = t; i < SPAN && base + i < n; i += THREADS) data[base + i] = tree[i];
}

__global__ void add_totals(int *data, const int *totals, int n) {
  int i = thread_x();
  if (i < n) data[i] += totals[i / SPAN];
}

static void scan_all(int *data, int n) {
  int blocks = blocks_for(n, SPAN), *totals = device_zeros<int>(blocks);
  scan<<<blocks, THREADS>>>(data, totals, n);
  if (blocks == 1) return;
  scan_all(totals, blocks);
  add_totals<<<blocks_for(n, THREADS), THREADS>>>(data, totals, n);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = arg(argc, argv, 1, 3000);
  int *in = random_below<int>(n, 100), *want = zeros<int>(n), *data = upload(in, n);
  scan_all(data, n);
  for (int i = 1; i < n; i++) want[i] = want[i - 1] + in[i - 1];
  return expect(data, want, n);
}
