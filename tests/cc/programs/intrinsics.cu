// Intrinsics and atomics, against values worked out from their definitions.
#include <cuComplex.h>
#include <math_constants.h>

#include "claims.h"

__global__ void integers() {
  CLAIM(__clz(opaque(0)) == 32 && __clzll(opaque(1LL)) == 63);
  CLAIM(__ffs(opaque(0)) == 0 && __ffs(opaque(12)) == 3 && __ffsll(opaque(1LL << 40)) == 41);
  CLAIM(__popcll(opaque(~0ULL)) == 64 && __brev(opaque(6u)) == 0x60000000);
  CLAIM(__byte_perm(opaque(0x03020100), 0x87060504, 0xf041) == 0x87000401);
  CLAIM(__mul24(opaque(0x01ffffff), 3) == -3 && __umulhi(opaque(1u << 31), 6) == 3);
  CLAIM(__mul64hi(opaque(-1LL), 5) == -1 && __sad(opaque(-2), 5, 10) == 17);
  CLAIM(__hadd(opaque(INT_MAX), INT_MAX - 1) == INT_MAX - 1 && __rhadd(opaque(-3), 0) == -1);
  CLAIM(__funnelshift_l(opaque(0x80000000u), 1, 1) == 3);
  CLAIM(__dp4a(opaque(0x01ff0203), 0x05040302, 100) == 113);
  CLAIM(__vaddus4(opaque(0xff010203u), 0x01010101) == 0xff020304);
  CLAIM(min(opaque(-1), 1u) == 1 && max(opaque(2LL), 7LL) == 7 && abs(opaque(-4)) == 4);
}

__global__ void roundings() {
  float tiny = opaque(1e-20f), third = 1 + opaque(0x1p-12f);
  CLAIM(__fadd_ru(1, tiny) == 1 + 0x1p-23f && __fadd_rd(1, -tiny) == 1 - 0x1p-24f);
  CLAIM(__fmul_rn(third, third) - (1 + 0x1p-11f) == 0);  // a fused form would leave 2^-24
  CLAIM(__fdiv_rz(opaque(1.0f), 3) < __fdiv_ru(opaque(1.0f), 3));
  CLAIM(__dsqrt_rd(opaque(2.0)) < __dsqrt_ru(opaque(2.0)));
  CLAIM(__float2int_rn(opaque(2.5f)) == 2 && __float2int_rd(opaque(-0.5f)) == -1);
  CLAIM(__int2float_rz(opaque(INT_MAX)) == 0x1.fffffep30f && __double2ll_ru(opaque(1.1)) == 2);
  CLAIM(__hiloint2double(__double2hiint(opaque(CUDART_PI)), __double2loint(CUDART_PI)) ==
        CUDART_PI);
  CLAIM(__saturatef(opaque(1.5f)) == 1 && fabsf(__expf(opaque(1.0f)) - 2.718282f) < 1e-5f);
  CLAIM(cuCimagf(cuCdivf(make_cuComplex(opaque(6.0f), 8), make_cuComplex(0, 2))) == -3);
}

struct Cells {
  int sum, least, swapped;
  unsigned ring, bits;
  unsigned long long wide;
  float single;
  double twice;
  float4 quad;
  char byte;
};

__global__ void warp(Cells *cells) {
  __shared__ int slot;
  int lane = threadIdx.x;
  atomicSub(&cells->sum, lane);
  atomicMin(&cells->least, 5 - lane);
  atomicCAS(&cells->swapped, 0, 7);
  atomicInc(&cells->ring, 9);
  atomicOr_block(&cells->bits, 1u << lane / 2);
  atomicAdd(&cells->wide, 1ULL << 32);
  atomicAdd(&cells->single, 0.5f);
  atomicAdd(&cells->twice, 0.25);
  CLAIM(__shfl_xor(lane, 1) == (lane ^ 1) && __ballot(lane < 3) == 7);
  CLAIM(__shfl_sync(~0u, 0.5 + lane, 9) == 9.5);
  CLAIM(__match_any_sync(~0u, lane / 16) == 0xffffu << (lane & 16));
  CLAIM(__syncthreads_count(lane % 4 == 0) == 8);
  CLAIM(__isShared(opaque(&slot)) && __isGlobal(opaque(cells)) && !__isShared(opaque(cells)));
  __stcg(&cells->quad, make_float4(1, 2, 3, 4));
  __stwt(&cells->byte, -3);
  __threadfence();
  CLAIM(__ldcg(&cells->quad).z == 3 && __ldcv(&cells->byte) == -3);
}

__managed__ int both_sides = 5;
__global__ void triple() { both_sides *= 3; }

// The other lanes pass the shuffle a variable that they never set.
__global__ void one_lane_leads() {
  __shared__ int count;
  count = 0;
  __syncwarp();
  int first;
  if (threadIdx.x == 0) first = atomicAdd(&count, 1);
  first = __shfl_sync(~0U, first, 0);
  __syncwarp();
  CLAIM(first == 0 && count == 1);
}

int main() {
  one_lane_leads<<<1, 32>>>();
  Cells *cells;
  cudaMallocManaged(&cells, sizeof *cells);
  *cells = Cells();
  integers<<<1, 1>>>();
  roundings<<<1, 1>>>();
  warp<<<1, 32>>>(cells);
  cudaDeviceSynchronize();
  CLAIM(cells->sum == -496 && cells->least == -26 && cells->swapped == 7 && cells->ring == 2);
  CLAIM(cells->bits == 0xffff && cells->wide == 32ULL << 32);
  CLAIM(cells->single == 16 && cells->twice == 8);

  both_sides += 2;
  triple<<<1, 1>>>();
  cudaDeviceSynchronize();
  CLAIM(both_sides == 21);

  int grid, block;
  CLAIM(cudaOccupancyMaxPotentialBlockSize(&grid, &block, triple) == cudaSuccess);
  CLAIM(block == 1024 && grid == 2 * 80);  // a V100 holds 2,048 threads on each of 80 SMs
  return verdict();
}
