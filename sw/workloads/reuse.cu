// One kernel, launched again and again, in which each block updates its own 4 KB: the reuse between
// kernels, and nothing else. With `passes` above 1, the first third of the blocks go over their
// data that many times. usage: reuse [blocks] [launches] [passes]
#include "workload.h"

#define THREADS 128
#define UPDATES 8  // a thread's load-add-stores in one pass

__host__ __device__ static int passes_of(int block, int blocks, int passes) {
  return 3 * block < blocks ? passes : 1;
}

__global__ void reuse(int *data, int passes) {
  data += blockIdx.x * THREADS * UPDATES + threadIdx.x;
  for (int pass = passes_of(blockIdx.x, gridDim.x, passes); pass > 0; pass--)
#pragma unroll 1
    for (int i = 0; i < UPDATES; i++) data[i * THREADS] += pass;
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 3);
  int blocks = arg(argc, argv, 1, 12), launches = arg(argc, argv, 2, 4);
  int passes = arg(argc, argv, 3, 1), n = size_product(blocks, THREADS, UPDATES);
  int *want = random_below<int>(n, 100), *data = upload(want, n);
  for (int i = 0; i < launches; i++) reuse<<<blocks, THREADS>>>(data, passes);
  for (int i = 0; i < n; i++) {
    int mine = passes_of(i / (THREADS * UPDATES), blocks, passes);
    want[i] += launches * mine * (mine + 1) / 2;
  }
  return expect(data, want, n);
}
