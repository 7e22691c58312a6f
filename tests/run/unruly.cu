// Prints what depends on the order of every warp: races, atomics, the clock and printf. With an
// argument, its second kernel also reads constants and the third allocates.
#include <cstdio>

constexpr int WORDS = 1024;
__constant__ unsigned factor = 31;

__device__ unsigned stir(unsigned *words, unsigned by) {
  unsigned ticket = atomicAdd(words, 1), mine[8] = {};
  for (unsigned i = 0; i < 6; i++) {
    mine[(ticket + i) % 8] += words[1 + (ticket * 7 + i) % (WORDS - 1)];
    words[1 + (ticket + mine[i]) % (WORDS - 1)] = mine[ticket % 8] * by + (unsigned)clock();
    __syncthreads();
  }
  return ticket;
}

__global__ void race(unsigned *words) { stir(words, 3); }

__global__ void tell(unsigned *words) {
  unsigned ticket = stir(words, factor);
  if (ticket % 256 == 0) printf("block %u has ticket %u\n", blockIdx.x, ticket);
}

__global__ void allocate(unsigned *words) {
  if (threadIdx.x == 0) words[1 + blockIdx.x] += (unsigned)(size_t)malloc(16);
}

int main(int argc, char **) {
  unsigned *words, digest = 0;
  cudaStream_t streams[2];
  cudaMallocManaged(&words, WORDS * sizeof *words);
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  race<<<48, 64, 0, streams[0]>>>(words);
  if (argc > 1) tell<<<24, 96, 0, streams[1]>>>(words);
  if (argc > 1) allocate<<<8, 32, 0, streams[0]>>>(words);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < WORDS; i++) digest = digest * 33 + words[i];
  printf("%08x\n", digest);
}
