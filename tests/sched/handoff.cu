// Every warp of a block but the youngest spins until that one has loaded and set a flag,
// and then all meet at a barrier. A policy that only ever runs its favourites never finishes.
// usage: handoff [blocks] [1 for a flag in shared memory]
#include "../../sw/workloads/check.h"

#define THREADS 256
#define STEPS 4

__global__ void handoff(const int *in, volatile int *flags, int *out, int in_shared) {
  __shared__ volatile int shared_flag;
  volatile int *flag = in_shared ? &shared_flag : &flags[blockIdx.x];
  if (threadIdx.x == 0) *flag = 0;
  __syncthreads();
  if (threadIdx.x >= THREADS - 32) {
    int at = threadIdx.x % 32 * 32;
    for (int step = 0; step < STEPS; step++) at += in[at];  // divergent, and each needs the last
    if (threadIdx.x == THREADS - 32) *flag = at;
  } else {
    while (*flag == 0) {
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = *flag;
}

int main(int argc, char **argv) {
  int blocks = arg(argc, argv, 1, 1), *ones = zeros<int>(1024), *want = zeros<int>(blocks);
  int *flags = upload(want, blocks), *out = upload(want, blocks);
  for (int i = 0; i < 1024; i++) ones[i] = 1;
  for (int b = 0; b < blocks; b++) want[b] = STEPS;
  handoff<<<blocks, THREADS>>>(upload(ones, 1024), flags, out, arg(argc, argv, 2, 0, 0, 1));
  return expect(out, want, blocks);
}
