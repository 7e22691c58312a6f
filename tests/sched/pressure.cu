// Three kernels for one SM, each built to show one problem that a warp policy attacks.
// usage: pressure N
//   0 rows: each warp rereads 32 lines of its own, which fit the L1 only if few warps run
//   1 phases: blocks compute between barriers, so early warps wait for late ones
//   2 bursts: equal warps alternate a load with arithmetic, so round robin stalls them all at once
#include "../../sw/workloads/check.h"

#define BLOCKS 6
#define THREADS 256
#define STEPS 32

__host__ __device__ static unsigned mix(unsigned x, int rounds) {
  unsigned a = x, b = x + 1, c = x + 2, d = x + 3;
#pragma unroll 4
  for (int i = 0; i < rounds; i++) a += a >> 3, b += b >> 5, c += c >> 7, d += d >> 9;
  return a ^ b ^ c ^ d;
}

__host__ __device__ static unsigned step_of(int kind, const unsigned *in, int thread, int step,
                                            unsigned x) {
  if (kind == 0) return x + in[thread * STEPS + step];
  if (kind == 1) return mix(x + thread, 8);
  return mix(x + in[step * BLOCKS * THREADS + thread], 4);
}

template <int KIND>
__global__ void pressure(const unsigned *in, unsigned *out) {
  int thread = blockIdx.x * THREADS + threadIdx.x;
  unsigned x = 0;
#pragma unroll 1
  for (int step = 0; step < STEPS; step++) {
    x = step_of(KIND, in, thread, step, x);
    if (KIND == 1) __syncthreads();
  }
  out[thread] = x;
}

int main(int argc, char **argv) {
  int kind = arg(argc, argv, 1, 0, 0), n = BLOCKS * THREADS;
  unsigned *in = random_below<unsigned>(n * STEPS, 1 << 20), *want = zeros<unsigned>(n);
  unsigned *out = upload(want, n);
  void (*const kernels[])(const unsigned *, unsigned *) = {pressure<0>, pressure<1>, pressure<2>};
  kernels[kind]<<<BLOCKS, THREADS>>>(upload(in, n * STEPS), out);
  for (int t = 0; t < n; t++)
    for (int step = 0; step < STEPS; step++) want[t] = step_of(kind, in, t, step, want[t]);
  return expect(out, want, n);
}
