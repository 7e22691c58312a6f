// A histogram of bytes. Each warp counts into its own bins in shared memory, and the block then
// sums them into the global ones. usage: histogram [blocks] [words a thread]
#include "workload.h"

#define BINS 256
#define WARPS 6
#define THREADS (32 * WARPS)

__global__ void histogram(const unsigned *words, unsigned *counts, int n) {
  __shared__ unsigned bins[WARPS * BINS];
  for (int i = threadIdx.x; i < WARPS * BINS; i += THREADS) bins[i] = 0;
  __syncthreads();
  unsigned *mine = bins + threadIdx.x / 32 * BINS;
  for (int i = thread_x(); i < n; i += gridDim.x * THREADS) {
    unsigned word = words[i];
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&mine[word >> shift & 0xff], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += THREADS) {
    unsigned sum = 0;
    for (int warp = 0; warp < WARPS; warp++) sum += bins[warp * BINS + bin];
    atomicAdd(&counts[bin], sum);
  }
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int blocks = arg(argc, argv, 1, 16), n = size_product(blocks, THREADS, arg(argc, argv, 2, 3));
  unsigned char *bytes = random_below<unsigned char>(size_product(4, n), BINS);
  unsigned *want = zeros<unsigned>(BINS), *counts = upload(want, BINS);
  histogram<<<blocks, THREADS>>>(upload((unsigned *)bytes, n), counts, n);
  for (int i = 0; i < 4 * n; i++) want[bytes[i]]++;
  return expect(counts, want, BINS);
}
