// Like most benchmarks, it checks no CUDA call. With `adapt` it fits its launches to the GPU, with
// `wild` it stores out of bounds, and with a number it makes that many more launches.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__global__ void small(float *p, long index) { p[index] = 1; }

__global__ void big(float *p) {
  __shared__ float s[6000];
  for (int i = threadIdx.x; i < 6000; i += 256) s[i] = p[i];
  __syncthreads();
  p[threadIdx.x] = s[5999 - threadIdx.x];
}

int main(int, char **argv) {
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  float *p;
  cudaMalloc(&p, 1 << 20);
  for (int i = atoi(argv[1]); i >= 0; i--)
    small<<<1, 1>>>(p, strcmp(argv[1], "wild") ? 0 : 1L << 28);
  bool skips = !strcmp(argv[1], "adapt") && gpu.sharedMemPerBlock < sizeof(float[6000]);
  if (!skips) big<<<1, 256>>>(p);
  cudaDeviceSynchronize();
  printf("start\n%s\n", skips ? "skipped" : "done");
}
