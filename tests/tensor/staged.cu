/* cp.async in groups and through an mbarrier. It prints ok, and how many times faster a loop runs
 * with four groups in flight than with one. */
#include <stdio.h>

enum { THREADS = 64, STEPS = 64, STAGES = 4 };

__device__ unsigned shared(const void *at) { return __cvta_generic_to_shared(at); }

__device__ void copy(int *to, const int *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared(to)), "l"(from) : "memory");
}

template <int ahead>
__global__ void in_groups(const int *in, int *out, long long *cycles) {
  __shared__ int stages[STAGES][THREADS];
  long long start = clock64();
  int sum = 0, t = threadIdx.x;
  for (int step = -ahead; step < STEPS; step++) {
    if (step + ahead < STEPS)
      copy(&stages[(step + ahead) % STAGES][t], &in[(step + ahead) * THREADS + t]);
    asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(ahead) : "memory");
    if (step >= 0) sum += stages[step % STAGES][t];
  }
  out[t] = sum;
  *cycles = clock64() - start;
}

/* Each thread adds up what the other warp copies. Threads of odd number wait by parity. */
__global__ void through_a_barrier(const int *in, int *out) {
  __shared__ int stages[2][THREADS];
  __shared__ unsigned long long barrier;
  int sum = 0, t = threadIdx.x;
  if (t == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(&barrier)), "n"(2 * THREADS)
                 : "memory");
  __syncthreads();
  for (int step = 0; step < STEPS; step++) {
    unsigned long long phase;
    copy(&stages[step % 2][t ^ 32], &in[step * THREADS + (t ^ 32)]);
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared(&barrier))
                 : "memory");
    asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(phase) : "l"(&barrier) : "memory");
    for (int done = 0; !done;)
      if (t % 2)
        asm volatile(
            "{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2; selp.s32 %0, 1, 0, p; }"
            : "=r"(done)
            : "l"(&barrier), "r"(step % 2)
            : "memory");
      else
        asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.s32 %0, 1, 0, p; }"
                     : "=r"(done)
                     : "l"(&barrier), "l"(phase)
                     : "memory");
    sum += stages[step % 2][t];
  }
  out[t] = sum;
}

__global__ void one_short(int *out) {
  __shared__ unsigned long long barrier;
  asm volatile(
      "{ .reg .pred p; .reg .b64 s; mbarrier.init.b64 [%0], 2; mbarrier.arrive.b64 s, [%0];"
      "again: mbarrier.test_wait.b64 p, [%0], s; @!p bra again; }" ::"l"(&barrier)
      : "memory");
  *out = 1;
}

int main(int argc, char **) {
  int *in, *out;
  long long *cycles;
  cudaMallocManaged(&in, STEPS * THREADS * sizeof *in);
  cudaMallocManaged(&out, 3 * THREADS * sizeof *out);
  cudaMallocManaged(&cycles, 2 * sizeof *cycles);
  for (int i = 0; i < STEPS * THREADS; i++) in[i] = i;
  if (argc > 1) one_short<<<1, 1>>>(out);
  through_a_barrier<<<1, THREADS>>>(in, out);
  in_groups<0><<<1, THREADS>>>(in, out + THREADS, &cycles[0]);
  in_groups<STAGES - 1><<<1, THREADS>>>(in, out + 2 * THREADS, &cycles[1]);
  bool is_right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < 3 * THREADS; i++)
    is_right &= out[i] == STEPS * (i % THREADS) + THREADS * STEPS * (STEPS - 1) / 2;
  printf("%s %.1f\n", is_right ? "ok" : "wrong", (double)cycles[0] / (double)cycles[1]);
  return !is_right;
}
