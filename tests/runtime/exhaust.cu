// Takes all the memory that a limit on the process leaves, and goes on working.
#include "check.h"

__global__ void mark(char *p) { p[threadIdx.x] = 1; }

static size_t fill(char **blocks) {
  size_t count = 0;
  while (cudaMallocManaged(&blocks[count], 32 << 20) == cudaSuccess) count++;
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
  return count;
}

int main() {
  static char *blocks[4096], *whole;
  size_t count = fill(blocks);
  CHECK(64 < count && count < 128);
  mark<<<1, 32>>>(blocks[count - 1]);
  OK(cudaDeviceSynchronize());
  CHECK(blocks[count - 1][31] == 1);
  GIVES(cudaErrorMemoryAllocation, cudaMalloc(&whole, 1 << 30));
  // The hole is smaller than what comes next, so the process must give its addresses back.
  for (size_t i = 0; i < 64; i++)
    if (i != 32) OK(cudaFree(blocks[i]));
  OK(cudaMalloc(&whole, 3U << 29));
  puts("ok");
}
