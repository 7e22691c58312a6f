// Half precision, where 2048 + 1 rounds back to 2048.
#include <cuda_fp16.h>

#include "claims.h"

__global__ void halves(half *sum) {
  half big = opaque(2048.0f), one = opaque(1);
  CLAIM(big + one == big && __half_as_ushort(one) == 0x3c00 && -one < one);
  CLAIM(__half2float(__hfma(big, one, __float2half(3))) == 2052);
  CLAIM(__half2int_rn(hsqrt(__hmul(big, __int2half_rn(2)))) == 64);
  CLAIM(__half2float(__float2half_ru(opaque(2048.5f))) == 2050 && __hisinf(big * big) == 1);
  CLAIM(__half2ll_rd(-one / big) == -1 && __int2half_rz(opaque(2051)) == __float2half(2050));
  CLAIM(__hadd_sat(big, one) == one && __hltu(__hdiv(one - one, one - one), one) &&
        __hne(big, one));

  half2 pair = __floats2half2_rn(opaque(1.5f), -2);
  pair = __hfma2(pair, pair, __lowhigh2highlow(pair)) + __float2half2_rn(1);
  CLAIM(__low2float(pair) == 1.25f && __high2float(pair) == 6.5f);
  CLAIM(__half2float(__shfl_sync(~0u, __int2half_rn(threadIdx.x), 5)) == 5);
  atomicAdd(sum, one);
}

// Casts saturate, and a NaN gives zero, on both sides.
__host__ __device__ static void narrow(half big, half negative, half nan, half infinity) {
  CLAIM((unsigned char)big == 255 && (signed char)big == 127 && (short)big == 300);
  CLAIM((unsigned char)negative == 0 && (unsigned)negative == 0 && (int)negative == -2);
  CLAIM((short)infinity == SHRT_MAX && (int)-infinity == INT_MIN &&
        (unsigned long)infinity == ~0UL);
  CLAIM((char)nan == 0 && __half2int_rz(nan) == 0 && (long long)nan == LLONG_MIN && (bool)nan);
  CLAIM(__half_as_ushort(nan) == 0x7fff && __hisnan(__hmax_nan(nan, big)) &&
        __hmax(nan, big) == big);
  CLAIM(__half_as_ushort(__hmin(CUDART_ZERO_FP16, CUDART_NEG_ZERO_FP16)) == 0x8000);
}

__global__ void narrow_on_device(half big, half negative, half nan, half infinity) {
  narrow(big, negative, nan, infinity);
}

int main() {
  narrow(300, -2.5, NAN, 1e9f);
  narrow_on_device<<<1, 1>>>(300, -2.5, NAN, 1e9f);
  half *sum;
  cudaMallocManaged(&sum, sizeof *sum);
  *sum = __float2half(0.5f);
  halves<<<1, 32>>>(sum);
  cudaDeviceSynchronize();
  CLAIM(__half2float(*sum) == 32.5f);
  return verdict();
}
