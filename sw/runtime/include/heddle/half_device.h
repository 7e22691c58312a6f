/* The half-precision functions that exist only on the device. */
#pragma once

HEDDLE_DEVICE half __hfma(half a, half b, half c) {
  return __builtin_elementwise_fma(a.__value, b.__value, c.__value);
}

HEDDLE_DEVICE half2 __hfma2(half2 a, half2 b, half2 c) {
  using namespace __heddle;
  return half2_of(__builtin_elementwise_fma(pair_of(a), pair_of(b), pair_of(c)));
}

/* a * b + c, for complex numbers whose real parts are in x. */
HEDDLE_DEVICE half2 __hcmadd(half2 a, half2 b, half2 c) {
  return __hfma2({-a.y, a.y}, __lowhigh2highlow(b), __hfma2(__low2half2(a), b, c));
}

/* Conversions under each rounding. cuda_fp16.h has those that casts make. */
#define HEDDLE_FROM(name, T, r, instruction)         \
  HEDDLE_DEVICE half name(T x) {                     \
    short bits;                                      \
    asm(instruction " %0, %1;" : "=h"(bits) : r(x)); \
    return __short_as_half(bits);                    \
  }
#define HEDDLE_TO(name, T, r, instruction)                            \
  HEDDLE_DEVICE T name(half a) {                                      \
    T x;                                                              \
    asm(instruction " %0, %1;" : "=" r(x) : "h"(__half_as_short(a))); \
    return x;                                                         \
  }
#define HEDDLE_DIRECTED(name, T, r, type)                  \
  HEDDLE_FROM(__##name##2half_rz, T, r, "cvt.rz.f16" type) \
  HEDDLE_FROM(__##name##2half_rd, T, r, "cvt.rm.f16" type) \
  HEDDLE_FROM(__##name##2half_ru, T, r, "cvt.rp.f16" type)
#define HEDDLE_INTEGER(name, T, r, type)                     \
  HEDDLE_DIRECTED(name, T, r, type)                          \
  HEDDLE_TO(__half2##name##_rn, T, r, "cvt.rni" type ".f16") \
  HEDDLE_TO(__half2##name##_rd, T, r, "cvt.rmi" type ".f16") \
  HEDDLE_TO(__half2##name##_ru, T, r, "cvt.rpi" type ".f16")
HEDDLE_DIRECTED(float, float, "f", ".f32")
HEDDLE_INTEGER(short, short, "h", ".s16")
HEDDLE_INTEGER(ushort, unsigned short, "h", ".u16")
HEDDLE_INTEGER(int, int, "r", ".s32")
HEDDLE_INTEGER(uint, unsigned, "r", ".u32")
HEDDLE_INTEGER(ll, long long, "l", ".s64")
HEDDLE_INTEGER(ull, unsigned long long, "l", ".u64")
#undef HEDDLE_INTEGER
#undef HEDDLE_DIRECTED
#undef HEDDLE_TO
#undef HEDDLE_FROM

/* Arithmetic that is never fused (_rn), or is clamped to [0, 1] (_sat). */
#define HEDDLE_BINARY(name, T, Bits, r, instruction)                                \
  HEDDLE_DEVICE T name(T a, T b) {                                                  \
    Bits bits = __builtin_bit_cast(Bits, a);                                        \
    asm(instruction " %0, %0, %1;" : "+" r(bits) : r(__builtin_bit_cast(Bits, b))); \
    return __builtin_bit_cast(T, bits);                                             \
  }
#define HEDDLE_MODIFIED(op, modifier)                                             \
  HEDDLE_BINARY(__h##op##_##modifier, half, short, "h", #op "." #modifier ".f16") \
  HEDDLE_BINARY(__h##op##2_##modifier, half2, int, "r", #op "." #modifier ".f16x2")
HEDDLE_MODIFIED(add, rn)
HEDDLE_MODIFIED(sub, rn)
HEDDLE_MODIFIED(mul, rn)
HEDDLE_MODIFIED(add, sat)
HEDDLE_MODIFIED(sub, sat)
HEDDLE_MODIFIED(mul, sat)
#undef HEDDLE_MODIFIED
#undef HEDDLE_BINARY

HEDDLE_DEVICE half __hfma_sat(half a, half b, half c) { return __saturatef(__hfma(a, b, c)); }
HEDDLE_DEVICE half2 __hfma2_sat(half2 a, half2 b, half2 c) {
  return {__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)};
}

/* Maths goes through single precision. */
#define HEDDLE_MATHS(name, function)                                \
  HEDDLE_DEVICE half h##name(half a) { return function((float)a); } \
  HEDDLE_DEVICE half2 h2##name(half2 a) { return {h##name(a.x), h##name(a.y)}; }
HEDDLE_MATHS(ceil, ceilf)
HEDDLE_MATHS(floor, floorf)
HEDDLE_MATHS(rint, rintf)
HEDDLE_MATHS(trunc, truncf)
HEDDLE_MATHS(rcp, __frcp_rn)
HEDDLE_MATHS(sqrt, sqrtf)
HEDDLE_MATHS(rsqrt, rsqrtf)
HEDDLE_MATHS(exp, expf)
HEDDLE_MATHS(exp2, exp2f)
HEDDLE_MATHS(exp10, exp10f)
HEDDLE_MATHS(log, logf)
HEDDLE_MATHS(log2, log2f)
HEDDLE_MATHS(log10, log10f)
HEDDLE_MATHS(sin, sinf)
HEDDLE_MATHS(cos, cosf)
HEDDLE_MATHS(tanh, tanhf)
HEDDLE_MATHS(tanh_approx, __tanhf)
#undef HEDDLE_MATHS

#define HEDDLE_SHUFFLE(name, Lane)                                                         \
  HEDDLE_DEVICE half name(unsigned mask, half a, Lane lane, int width = warpSize) {        \
    return __short_as_half((short)name(mask, (int)__half_as_short(a), lane, width));       \
  }                                                                                        \
  HEDDLE_DEVICE half2 name(unsigned mask, half2 a, Lane lane, int width = warpSize) {      \
    return __builtin_bit_cast(half2, name(mask, __builtin_bit_cast(int, a), lane, width)); \
  }
HEDDLE_SHUFFLE(__shfl_sync, int)
HEDDLE_SHUFFLE(__shfl_up_sync, unsigned)
HEDDLE_SHUFFLE(__shfl_down_sync, unsigned)
HEDDLE_SHUFFLE(__shfl_xor_sync, int)
#undef HEDDLE_SHUFFLE

HEDDLE_DEVICE half __ldg(const half *from) { return __short_as_half(__ldg((const short *)from)); }
HEDDLE_DEVICE half2 __ldg(const half2 *from) {
  return __builtin_bit_cast(half2, __ldg((const int *)from));
}

HEDDLE_DEVICE half atomicAdd(half *address, half value) {
  short bits = __half_as_short(value);
  asm volatile("atom.add.noftz.f16 %0, [%1], %0;" : "+h"(bits) : "l"(address) : "memory");
  return __short_as_half(bits);
}

HEDDLE_DEVICE half2 atomicAdd(half2 *address, half2 value) {
  int bits = __builtin_bit_cast(int, value);
  asm volatile("atom.add.noftz.f16x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
  return __builtin_bit_cast(half2, bits);
}
