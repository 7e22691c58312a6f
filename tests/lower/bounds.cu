// Prints what the runtime says of a kernel that keeps 64 values live, with and without launch
// bounds, and whether both compute what the host does.
#include <cstdio>

constexpr int VALUES = 64, THREADS = 64;

__host__ __device__ inline unsigned mix(const unsigned *in, int thread) {
  unsigned values[VALUES], sum = 0;
#pragma unroll
  for (int i = 0; i < VALUES; i++) sum += values[i] = in[i * THREADS + thread] ^ sum;
#pragma unroll
  for (int i = VALUES - 1; i >= 0; i--) sum = sum * 3 ^ values[i];
  return sum;
}

__global__ void unbounded(const unsigned *in, unsigned *out) {
  out[threadIdx.x] = mix(in, threadIdx.x);
}

__global__ void __launch_bounds__(1024, 2) bounded(const unsigned *in, unsigned *out) {
  out[threadIdx.x] = mix(in, threadIdx.x);
}

static void report(void (*kernel)(const unsigned *, unsigned *), const unsigned *in,
                   unsigned *out) {
  cudaFuncAttributes attributes;
  int blocks = 0, right = 0;
  cudaFuncGetAttributes(&attributes, kernel);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, 0);
  for (int launch = 0; launch < 2; launch++) kernel<<<1, THREADS>>>(in, out);
  cudaDeviceSynchronize();
  for (int thread = 0; thread < THREADS; thread++) right += out[thread] == mix(in, thread);
  printf("%d %zu %d %d\n", attributes.numRegs, attributes.localSizeBytes, blocks, right == THREADS);
}

int main() {
  unsigned *in, *out;
  cudaMallocManaged(&in, VALUES * THREADS * sizeof *in);
  cudaMallocManaged(&out, THREADS * sizeof *out);
  for (unsigned i = 0; i < VALUES * THREADS; i++) in[i] = i * 2654435761U;
  report(unbounded, in, out);
  report(bounded, in, out);
}
