/* Kernels with one fault each, which a true argument mends. A comment names each line of a fault.
 * usage: planted [KERNEL]   With no kernel, all of them run, mended. */
#include <mma.h>
#include <stdio.h>
#include <string.h>

#define KERNEL(name) __global__ void name(int *data, int *fresh, bool mended)
#define T threadIdx.x

KERNEL(read_after_write) {
  __shared__ int tile[64];
  tile[T] = T; /* read_after_write */
  if (mended) __syncthreads();
  data[blockIdx.x * 64 + T] = tile[63 - T]; /* read_after_write */
}

KERNEL(write_after_read) {
  __shared__ int tile[64];
  tile[T] = T;
  __syncthreads();
  int other = tile[T ^ 32]; /* write_after_read */
  if (mended) __syncthreads();
  tile[T] = other + 100; /* write_after_read */
  __syncthreads();
  data[blockIdx.x * 64 + T] = tile[T ^ 1];
}

KERNEL(lost_update) {
  if (mended)
    atomicAdd(data, 1);
  else if (T == 0)
    *data += 1; /* lost_update */
}

KERNEL(two_values) {
  if (blockIdx.x == 0 && T < 2) *data = mended ? 7 : 7 + T; /* two_values */
}

KERNEL(within_a_warp) {
  __shared__ short tile[64];
  tile[T] = T; /* within_a_warp */
  __syncwarp(!mended ? 1U << T % 32 : T & 16 ? 0xffff0000 : 0xffff);
  data[blockIdx.x * 64 + T] = tile[T ^ 1]; /* within_a_warp */
}

KERNEL(bytes) { ((char *)data)[mended ? 2 * T + blockIdx.x : T] = blockIdx.x + 1; /* bytes */ }

KERNEL(clear_then_count) {
  __shared__ int count;
  if (T == 0) count = 0; /* clear_then_count */
  if (mended) __syncthreads();
  data[blockIdx.x * 64 + T] = atomicAdd(&count, 1); /* clear_then_count */
}

KERNEL(no_fence) {
  data[1 + blockIdx.x * 64 + T] = T + 1; /* no_fence */
  if (mended) __threadfence();
  __syncthreads();
  if (__syncthreads_or(T == 0 && atomicAdd(data, 1) == 1))
    data[256 + T] = data[1 + (T ^ 33)]; /* no_fence */
}

KERNEL(narrow_fence) {
  if (T % 32) return;
  while (atomicCAS(data, 0, 1)) continue;
  data[1] += 1; /* narrow_fence */
  mended ? __threadfence() : __threadfence_block();
  atomicExch(data, 0);
}

KERNEL(other_barrier) {
  __shared__ int box;
  if (T == 0 && mended) box = 5;
  if (T < 32) asm volatile("bar.arrive 1, 64;" ::: "memory");
  if (T == 0 && !mended) box = 6; /* other_barrier */
  if (T >= 32) asm volatile("bar.sync 1, 64;" ::: "memory");
  if (T == 32) data[blockIdx.x] = box; /* other_barrier */
}

KERNEL(fragments) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) float tiles[2][256];
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 1);
  store_matrix_sync(tiles[T / 32], sums, 16, mem_row_major);       /* fragments */
  data[blockIdx.x * 64 + T] = tiles[mended ? T / 32 : 0][255 - T]; /* fragments */
}

KERNEL(unwritten_global) {
  fresh[blockIdx.x * 64 + T] = T;
  data[blockIdx.x * 64 + T] =
      ((volatile int *)fresh)[(mended ? blockIdx.x : 2) * 64 + T]; /* unwritten_global */
}

KERNEL(unwritten_shared) {
  __shared__ int tile[64];
  if (mended || blockIdx.x == 0 || T < 63) tile[T] = T;
  __syncthreads();
  data[blockIdx.x * 64 + T] = tile[63 - T]; /* unwritten_shared */
}

KERNEL(outside_its_mask) {
  data[blockIdx.x * 64 + T] = __shfl_sync(mended ? ~0U : 0xffff, T, 0); /* outside_its_mask */
}

KERNEL(absent_lanes) {
  int votes = 0;
  if (T % 32 < 8) votes = __ballot_sync(mended ? 0xff : ~0U, T & 1); /* absent_lanes */
  __syncthreads();                                                   /* absent_lanes */
  data[blockIdx.x * 64 + T] = votes;
}

int main(int argc, char **argv) {
#define RUN(name)                                                \
  if (argc == 1 || !strcmp(argv[1], #name)) {                    \
    int *data, *fresh;                                           \
    cudaMalloc(&data, 4096);                                     \
    cudaMalloc(&fresh, 4096);                                    \
    cudaMemset(data, 0, 4096);                                   \
    name<<<2, 64>>>(data, fresh, argc == 1);                     \
    if (cudaFree(data) || cudaFree(fresh)) return puts("error"); \
    puts(#name);                                                 \
  }
  RUN(read_after_write)
  RUN(write_after_read)
  RUN(lost_update)
  RUN(two_values)
  RUN(within_a_warp)
  RUN(bytes)
  RUN(clear_then_count)
  RUN(no_fence)
  RUN(narrow_fence)
  RUN(other_barrier)
  RUN(fragments)
  RUN(unwritten_global)
  RUN(unwritten_shared)
  RUN(outside_its_mask)
  RUN(absent_lanes)
}
