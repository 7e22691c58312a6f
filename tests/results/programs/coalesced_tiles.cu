// tiled_partition of a coalesced group cuts it by rank, not by lane.
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;
__global__ void cut(int *out) {
  if (threadIdx.x & 1) {
    auto tile = cg::tiled_partition(cg::coalesced_threads(), 4);
    out[threadIdx.x] = tile.size() * 10 + tile.thread_rank();
  }
}
int main() {
  int *o, bad = 0;
  cudaMallocManaged(&o, 128);
  cut<<<1, 32>>>(o);
  cudaDeviceSynchronize();
  for (int t = 1; t < 32; t += 2)
    if (o[t] != 40 + t / 2 % 4 && bad++ < 4)
      printf("lane %d: expected size 4 rank %d, got size %d rank %d\n", t, t / 2 % 4, o[t] / 10,
             o[t] % 10);
  puts(bad ? "WRONG" : "ok");
  return bad != 0;
}
