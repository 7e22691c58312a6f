// Whole structures, copied and cleared; with two spellings that nvcc takes and clang does not.
#include <stdio.h>

struct Long {
  int words[33];
};

struct All {
  int4 quads[2];
  double4 wide[2];
  Long longs[2];
};

__global__ void reverse(All *to, const All *from) {
  __shared__ alignas(32) int4 room[2];
  unsigned own, other;
  asm("mov.u32 %0, %laneid;"
      "mov.u32 %1, %%tid.x;"
      : "=r"(own), "=r"(other));
  other = 1 - other;
  room[own] = from->quads[own];
  __syncthreads();
  to->quads[own] = room[other];
  to->wide[own] = from->wide[other];
  to->longs[own] = from->longs[other];
  to[1].quads[own] = int4{};
}

int main() {
  All *all;
  cudaMallocManaged(&all, 3 * sizeof *all);
  for (size_t i = 0; i < 3 * sizeof *all; i++) ((char *)all)[i] = i % 251;
  reverse<<<1, 2>>>(all + 1, all);
  cudaDeviceSynchronize();
#define IS_MOVED(member) !memcmp(&all[1].member[1], &all->member[0], sizeof *all->member)
  if (IS_MOVED(quads) && IS_MOVED(wide) && IS_MOVED(longs) && !all[2].quads[1].w) puts("ok");
}
