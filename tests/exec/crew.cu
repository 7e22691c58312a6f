// Kernels whose blocks are independent, and kernels whose result depends on the blocks' order.
// Those do so only in late blocks, after a batch has had work to undo. Each array has a word for
// each thread, and `in` is random.
#include <assert.h>
#include <stdio.h>

#define KERNEL(name)                                                                           \
  __device__ static void name##_body(unsigned *, unsigned *, unsigned *, unsigned, unsigned,   \
                                     bool);                                                    \
  extern "C" __global__ void name(unsigned *out, unsigned *in, unsigned *other) {              \
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                                        \
    name##_body(out, in, other, i, gridDim.x *blockDim.x, blockIdx.x % 16 == 13);              \
  }                                                                                            \
  __device__ static void name##_body(unsigned *out, unsigned *in, unsigned *other, unsigned i, \
                                     unsigned n, bool is_late)

KERNEL(gathers) { out[i] += in[in[i] % n] + (in[i] & 1 ? in[(i + 1) % n] : 0); }
KERNEL(transposes) { out[threadIdx.x * gridDim.x + blockIdx.x] ^= in[i]; }
KERNEL(shares_a_table) {
  if (i >= 64)
    out[i] += out[in[i] % 64];
  else
    other[i] = out[i] = i;
}
KERNEL(writes_bytes) { ((unsigned char *)out)[i] += ((unsigned char *)in)[i]; }
KERNEL(writes_vectors) {
  if (i % 4 == 0) ((uint4 *)out)[i / 4] = ((uint4 *)in)[i / 4];
}
KERNEL(strays) {
  out[i]++;
  if (is_late) other[i] += in[i];
}

KERNEL(meets_often) {
  __shared__ unsigned shared[64];
  for (int round = 0; round < 50; round++) {
    shared[threadIdx.x] = out[i] + round;
    __syncthreads();
    out[i] = shared[63 - threadIdx.x] * 3;
    __syncthreads();
  }
}

KERNEL(races_to_write) { out[in[i] % n] = i; }
KERNEL(reads_behind) {
  if (i >= 64) out[i] += out[i - 64];
}
KERNEL(reads_ahead) { out[i] += is_late ? out[(i + 130) % n] : 1; }
KERNEL(reads_then_strays) {
  out[i] += other[0];
  if (is_late) other[0] = i;
}
KERNEL(shares_words) { ((unsigned char *)out)[threadIdx.x * gridDim.x + blockIdx.x]++; }
KERNEL(draws_tickets) { out[i] += is_late ? atomicAdd(other, 1) : 1; }
KERNEL(adds_floats) { atomicAdd((float *)other + in[i] % 40, in[i] / 7.0f); }
KERNEL(counts) {
  out[i]++;
  atomicAdd(other + in[i] % 300, in[i]);
  atomicMax(other + 301, in[i]);
}
KERNEL(counts_and_looks) {
  atomicAdd(other, 1);
  if (is_late) out[i] = *(volatile unsigned *)other;
}
KERNEL(raises_a_flag) {
  out[i]++;
  if (is_late) *other = 1;
}
KERNEL(prints) {
  if (++out[i] && is_late && !threadIdx.x) printf("%u %u\n", blockIdx.x, in[i]);
}
KERNEL(reads_the_clock) { out[i] += is_late ? clock() : 1; }
KERNEL(allocates) {
  if (!threadIdx.x) out[i] = (unsigned long long)malloc(16 + in[i] % 999);
}
KERNEL(faults) {
  out[i]++;
  if (blockIdx.x == 45) out[i + (1 << 26)] = 1;
}
KERNEL(asserts) {
  out[i]++;
  assert(blockIdx.x < 40);
}

KERNEL(waits_for_a_later_block) {
  volatile unsigned *flags = other;
  if (!threadIdx.x) flags[blockIdx.x] = 1;
  while (is_late && !flags[blockIdx.x + 2]) out[i]++;
}

KERNEL(waits_for_ever) {
  out[i]++;
  while (is_late && !*(volatile unsigned *)other) continue;
}
