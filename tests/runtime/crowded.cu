// Blocks of 1,024 threads, in which each thread may have 64 registers.
#include "check.h"

template <int COUNT>
__device__ void hold(volatile int *words) {
  int held[COUNT];
#pragma unroll
  for (int i = 0; i < COUNT; i++) held[i] = words[i];
#pragma unroll
  for (int i = 0; i < COUNT; i++) words[(threadIdx.x + 1) * COUNT + i] = held[i];
}

__global__ void slightly_over(int *words) { hold<66>(words); }
__global__ void far_over(int *words) { hold<100>(words); }
__global__ void __launch_bounds__(1024) bounded(int *words) { hold<100>(words); }

int main() {
  int *words;
  OK(cudaMalloc(&words, 1025 * 100 * sizeof *words));
  void *arguments[] = {&words};
  OK(cudaLaunchKernel((void *)slightly_over, 1, 1024, arguments));
  OK(cudaLaunchKernel((void *)bounded, 1, 1024, arguments));
  GIVES(cudaErrorLaunchOutOfResources, cudaLaunchKernel((void *)far_over, 1, 1024, arguments));
  OK(cudaDeviceSynchronize());
  puts("ok");
}
