// bfloat16 and the 8-bit floats. Conversions are held to a search for the nearest value.
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <math.h>

#include "claims.h"

// Every code comes back, and so does each side of the point half-way to the next.
template <class T>
__host__ __device__ static void eight_bits(unsigned code, unsigned most) {
  T low, high;
  low.__x = code, high.__x = code + 1;
  double middle = ((double)low + (double)high) / 2;
  CLAIM(T((float)low).__x == code && T(-(float)low).__x == (code | 0x80));
  CLAIM(T((half)low).__x == code && T((nv_bfloat16)low).__x == code);
  if (code == most) return;
  CLAIM((double)low < middle && T(middle).__x == code + code % 2);
  CLAIM(T(middle * (1 - 1e-12)).__x == code && T(middle * (1 + 1e-12)).__x == code + 1);
}

__host__ __device__ static void both_sides(unsigned code, float one) {
  if (code <= 0x7e) eight_bits<__nv_fp8_e4m3>(code, 0x7e);
  if (code <= 0x7b) eight_bits<__nv_fp8_e5m2>(code, 0x7b);
  if (code) return;
  CLAIM((float)__nv_fp8_e4m3(1e9f * one) == 448 && (int)__nv_fp8_e5m2(INFINITY * one) == 57344);
  CLAIM((float)__nv_fp8_e4m3(one / 500) == 1.0f / 512 && __nv_fp8_e4m3(one).__x == 0x38);
  CLAIM(__nv_cvt_float_to_fp8(470 * one, __NV_NOSAT, __NV_E4M3) == 0x7f);
  CLAIM(__nv_cvt_float_to_fp8(-1e6f * one, __NV_NOSAT, __NV_E5M2) == 0xfc);
  CLAIM(__nv_fp8x4_e4m3(make_float4(one, 2, -1, 0)).__x == 0x00b84038);
  CLAIM(((float2)__nv_fp8x2_e5m2(make_double2(one, 3.1))).y == 3);
  CLAIM(__nv_fp8_e8m0(5 * one).__x == 130 && (float)__nv_fp8_e8m0(-one / 4) == 0.25f);

  nv_bfloat16 big = 256 * one, unit = one;  // 256 + 1 rounds back to 256
  CLAIM(big + unit == big && big - unit == nv_bfloat16(255) && __bfloat162float(big / -big) == -1);
  CLAIM(__bfloat16_as_ushort(unit) == 0x3f80 &&
        __bfloat16_as_ushort(-unit * (big - big)) == 0x8000);
  CLAIM((float)nv_bfloat16(259 * one) == 260 && (float)nv_bfloat16(257.00000001 * one) == 258);
  CLAIM((float)nv_bfloat16((257LL << 52) + (long long)one) == ldexpf(258, 52));
  CLAIM((float)nv_bfloat16(-(257 << 22) - (int)one) == ldexpf(-258, 22));
  CLAIM((unsigned char)big == 255 && __hisnan(nv_bfloat16(NAN * one)) && (float)half(big) == 256);
  nv_bfloat162 pair = __floats2bfloat162_rn(1.5f * one, -2);
  pair = pair * pair - __lowhigh2highlow(pair);
  CLAIM(__low2float(pair) == 4.25f && __bfloat1622float2(pair).y == 2.5f);
  CLAIM(__hmax(big, CUDART_NAN_BF16) == big && __hgt2_mask(pair, {big, unit}) == 0xffff0000);
  volatile half kept;
  half back;
  kept = half(3 * one);
  back = kept;
  CLAIM(++back == half(4));
}

__global__ void on_device(nv_bfloat16 *sum, float one) {
  both_sides(threadIdx.x, one);
  nv_bfloat16 unit = one;
  CLAIM((float)__float2bfloat16_ru(256.5f * one) == 258 &&
        __bfloat162int_rd(-unit / nv_bfloat16(4)) == -1);
  CLAIM((float)hsqrt(nv_bfloat16(64 * one)) == 8 &&
        (float)__shfl_sync(~0u, nv_bfloat16(threadIdx.x % 32), 5) == 5);
  atomicAdd(sum, unit);
}

int main() {
  for (unsigned code = 0; code < 128; code++) both_sides(code, 1);
  nv_bfloat16 *sum;
  cudaMallocManaged(&sum, sizeof *sum);
  *sum = 1;
  on_device<<<1, 128>>>(sum, 1);
  cudaDeviceSynchronize();
  CLAIM((float)*sum == 129);
  return verdict();
}
