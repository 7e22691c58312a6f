// The probes' kernels. Each is written so that ptxas can neither drop nor shorten what is timed.
#include "kernels.h"

#define KERNEL(name) \
  extern "C" __global__ void __launch_bounds__(1024) name(const ProbeArguments in)
#define INLINE static __device__ __forceinline__

template <class Trip>
INLINE void time_trips(const ProbeArguments &in, Trip trip) {
  long long took = 0, before = 0;
#pragma unroll 1
  for (int pass = 0; pass < 3; pass++) {
    uint32_t trips = pass == 0 ? in.warm : pass == 1 ? in.lead : in.lead + in.trips;
    __syncthreads();
    long long start = clock64();
#pragma unroll 1
    do trip();
    while (--trips);
    __syncthreads();
    before = took;
    took = clock64() - start;
  }
  if (threadIdx.x == 0) in.cycles[in.is_alone ? 0 : blockIdx.x] = took - before;
}

// Makes a value needed, without ever storing it.
template <class T>
INLINE void keep(const ProbeArguments &in, T value) {
  if (in.zero) ((T *)in.a)[threadIdx.x] = value;
}

KERNEL(empty) {}

KERNEL(spin) {
  long long start = clock64(), took;
  do took = clock64() - start;
  while (took < in.trips);
  *in.cycles = took;
}

// Latency: each load gives the address of the next.

INLINE char *line_of(const ProbeArguments &in, uint64_t line) {
  return (char *)in.a + line * PROBE_LINE_BYTES;
}

INLINE uint32_t line_after(const ProbeArguments &in, uint32_t line, uint32_t step) {
  return line + step < in.count ? line + step : line + step - in.count;
}

INLINE uint32_t line_of_link(const ProbeArguments &in, uint64_t link) {
  return (uint32_t)(link * in.stride % in.count);
}

INLINE char *follow(const char *link) {
  char *next;
  asm volatile("ld.global.u64 %0, [%1];" : "=l"(next) : "l"(link));
  return next;
}

INLINE bool is_spare_block() {
  uint32_t sm;
  asm("mov.u32 %0, %%smid;" : "=r"(sm));
  return gridDim.x > 1 && sm;
}

KERNEL(link_chain) {
  uint32_t link = blockIdx.x * blockDim.x + threadIdx.x, line = line_of_link(in, link);
  if (link < in.linked)
    *(char **)(line_of(in, line) + in.offset) =
        line_of(in, line_after(in, line, in.stride)) + in.offset;
}

// A warp leaves the caches as a whole lap would, 32 links at a time. Then one thread goes on.
KERNEL(chase) {
  if (is_spare_block()) return;
  uint32_t link = in.count - in.touched + threadIdx.x;
  uint32_t line = line_of_link(in, link), step = line_of_link(in, warpSize);
#pragma unroll 1
  for (; link < in.count; link += warpSize) {
    uint32_t nothing = (uint32_t)(uintptr_t)follow(line_of(in, line)) & in.zero;
    line = line_after(in, line, step) + nothing;
  }
  keep(in, line);
  __syncthreads();
  if (threadIdx.x) return;
  char *at = line_of(in, 0) + in.offset;
  time_trips(in, [&] {
#pragma unroll
    for (int i = 0; i < CHASE_LOADS; i++) at = follow(at);
  });
  keep(in, at);
}

KERNEL(chase_shared) {
  __shared__ uint32_t links[2];
  uint32_t at = (uint32_t)__cvta_generic_to_shared(links);
  links[0] = at + sizeof *links;
  links[1] = at;
  time_trips(in, [&] {
#pragma unroll
    for (int i = 0; i < CHASE_LOADS; i++)
      asm volatile("ld.shared.u32 %0, [%0];" : "+r"(at) : : "memory");
  });
  keep(in, at);
}

KERNEL(chase_atomic) {
  if (threadIdx.x || is_spare_block()) return;
  char *at = line_of(in, 0);
  time_trips(in, [&] {
#pragma unroll
    for (int i = 0; i < CHASE_LOADS; i++)
      asm volatile("atom.global.add.u64 %0, [%0], %1;"
                   : "+l"(at)
                   : "l"((uint64_t)in.zero)
                   : "memory");
  });
  keep(in, at);
}

// Bandwidth inside an SM: every warp reads the same few lines.

INLINE uint32_t bits_of(uint32_t word) { return word; }
INLINE uint32_t bits_of(uint2 words) { return words.x ^ words.y; }
INLINE uint32_t bits_of(uint4 words) { return words.x ^ words.y ^ words.z ^ words.w; }

template <class T>
INLINE void read_lines(const ProbeArguments &in, const T *from) {
  uint32_t bits = 0;
  from += threadIdx.x % 32;
  time_trips(in, [&] {
#pragma unroll
    for (int i = 0; i < READ_LOADS; i++) bits ^= bits_of(from[i * 32]);
    from += in.zero;
  });
  keep(in, bits);
}

KERNEL(read_l1_4) { read_lines(in, (const uint32_t *)in.b); }
KERNEL(read_l1_8) { read_lines(in, (const uint2 *)in.b); }
KERNEL(read_l1_16) { read_lines(in, (const uint4 *)in.b); }

KERNEL(read_shared) {
  __shared__ uint32_t words[READ_LOADS * 32];
  for (uint32_t i = threadIdx.x; i < READ_LOADS * 32; i += blockDim.x) words[i] = i;
  read_lines(in, words);
}

// Every block sums the same buffer, again and again. A trip reads two parts of it, so that enough
// is in flight to cover the latency of DRAM.
KERNEL(sweep) {
  double sums[4] = {};
  uint32_t part = 0;
  time_trips(in, [&] {
#pragma unroll
    for (int k = 0; k < SWEEP_PARTS; k++) {
      const double *from = in.b + (size_t)part * SWEEP_LOADS * SWEEP_THREADS + threadIdx.x;
#pragma unroll
      for (int i = 0; i < SWEEP_LOADS; i++) sums[i % 4] += from[i * SWEEP_THREADS];
      part = part + 1 < in.count ? part + 1 : 0;
    }
  });
  keep(in, sums[0] + sums[1] + sums[2] + sums[3]);
}

// Streams: one double a thread.

#define STREAM(name, statement)                    \
  KERNEL(name) {                                   \
    int i = blockIdx.x * blockDim.x + threadIdx.x; \
    double *a = in.a;                              \
    const double *b = in.b;                        \
    if (i < (int)in.count) statement;              \
  }

STREAM(init, ((void)b, a[i] = 0.5))
STREAM(read, if (b[i] == -1234.5) a[i] = 0.5)
STREAM(scale, a[i] = b[i] * 1.5)
STREAM(triad, a[i] = b[i] * in.c[i] + in.d[i])
STREAM(stencil3, a[i] = (b[i - 1] + b[i + 1]) * 0.5 - b[i])
STREAM(stencil5, a[i] = (b[i - 2] + b[i + 2]) * 0.25 + (b[i - 1] + b[i + 1]) * 0.5 - b[i])

// Pipes: chain_NAME is one chain of dependent steps in each thread, and fill_NAME is several.

#define ASM(text, kind, to, ...) ({ asm volatile(text : "=" kind(to) : __VA_ARGS__); })
#define ASM1(op, kind, to, a) ASM(op " %0, %1;", kind, to, kind(a))
#define ASM2(op, kind, to, a, b) ASM(op " %0, %1, %2;", kind, to, kind(a), kind(b))
#define ASM3(op, kind, to, a, b, c) ASM(op " %0, %1, %2, %3;", kind, to, kind(a), kind(b), kind(c))

template <class T, int CHAINS, int STEPS, class Step>
INLINE void run_chains(const ProbeArguments &in, Step step) {
  T xs[CHAINS], ys[CHAINS], p = (T)(in.zero + 4000037), q = (T)(in.zero + 1);
#pragma unroll
  for (int k = 0; k < CHAINS; k++) xs[k] = (T)(threadIdx.x + 2 * k + 3), ys[k] = xs[k] + q;
  time_trips(in, [&] {
#pragma unroll
    for (int i = 0; i < STEPS; i++) step(xs[i % CHAINS], ys[i % CHAINS], p, q, i / CHAINS);
  });
#pragma unroll
  for (int k = 1; k < CHAINS; k++) xs[0] += xs[k];
  keep(in, xs[0]);
}

#define CHAINS(name, T, chains, steps, step)                                     \
  KERNEL(name) {                                                                 \
    run_chains<T, chains, steps>(in, [](T &x, T &y, T p, T q, int i) { step; }); \
  }
#define PIPE(name, T, steps, step) \
  CHAINS(chain_##name, T, 1, steps, step) CHAINS(fill_##name, T, PIPE_CHAINS, steps, step)
#include "pipes.def"
