// Each block names barrier 7, so that barriers, and nothing else, limit the blocks on an SM.
#include <cstdio>

__global__ void meet(int *out) {
  asm volatile("bar.sync 7;");
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

int main() {
  int *out, last = 0;
  cudaMalloc(&out, 120 * 64 * sizeof *out);
  meet<<<120, 64>>>(out);
  cudaMemcpy(&last, out + 120 * 64 - 1, sizeof last, cudaMemcpyDeviceToHost);
  puts(last == 1 ? "ok" : "wrong");
  return last != 1;
}
