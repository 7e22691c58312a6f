// Many launches of one of several kinds. It prints a digest of its memory, and what an event
// measured. usage: sampled KIND LAUNCHES
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 4, THREADS = 128, N = BLOCKS * THREADS, PIECES = 64 };

__global__ void stir(unsigned *to, const unsigned *from, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < rounds; k++) to[i] = to[i] * 3 + from[(i + 33 * k) % N] + 1;
}

__global__ void say(unsigned *to) { printf("%u\n", ++*to); }
__global__ void allocate(unsigned *to) { free(malloc(++*to)); }
__global__ void read_clock(unsigned *to) { to[clock() == -1]++; }

int main(int argc, char **argv) {
  auto is = [&](const char *kind) { return !strcmp(argv[1], kind); };
  static unsigned host[N * PIECES], *data, *mapped;
  cudaMalloc(&data, sizeof host);
  cudaHostRegister(host, sizeof host, cudaHostRegisterMapped);
  cudaHostGetDevicePointer((void **)&mapped, host, 0);
  cudaStream_t streams[2];
  cudaEvent_t start, end;
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  cudaEventCreate(&start), cudaEventCreate(&end);
  cudaEventRecord(start);
  for (int i = 0, launches = atoi(argv[2]); i < launches; i++) {
    unsigned *to = data + i % 2 * N, *from = data + (i + 1) % 2 * N;
    if (is("steady")) stir<<<BLOCKS, THREADS>>>(to, from, 2);
    if (is("spikes")) stir<<<BLOCKS, THREADS>>>(to, from, i % 100 == 77 ? 60 : 1);
    if (is("pieces"))
      stir<<<BLOCKS, THREADS>>>(data + (i + 1) % PIECES * N, data + i % PIECES * N, 1);
    if (is("mapped")) stir<<<BLOCKS, THREADS>>>(mapped, data, 1);
    if (is("overlap")) stir<<<BLOCKS, THREADS, 0, streams[i % 2]>>>(to, data + 2 * N, 2);
    if (is("copies")) {
      stir<<<BLOCKS, THREADS, 0, streams[0]>>>(to, from, 2);
      cudaMemcpyAsync(data + 4 * N, host, 4 * N, cudaMemcpyHostToDevice, streams[1]);
    }
    if (is("print")) say<<<1, 1>>>(data);
    if (is("allocate")) allocate<<<1, 1>>>(data);
    if (is("clock")) read_clock<<<1, 1>>>(data);
    if (is("fault")) stir<<<BLOCKS, THREADS>>>(i == launches - 2 ? NULL : to, from, 1);
  }
  cudaEventRecord(end);
  cudaMemcpy(host + N, data, sizeof host - 4 * N, cudaMemcpyDeviceToHost);
  unsigned digest = 0;
  for (unsigned word : host) digest = digest * 31 + word;
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  printf("%08x\n", digest);
  fprintf(stderr, "event: %f\n", milliseconds);
}
