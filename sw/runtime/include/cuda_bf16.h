/* bfloat16, the upper half of a float, alone and in pairs. Before sm_80 it is computed as a float.
 */
#pragma once

#include "cuda_fp16.h"

struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
};

struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
};

namespace __heddle {
/* A float that rounds to bfloat16 as the number does: a last bit of 1 stands for all that is lost.
 */
HEDDLE_NARROW float sticky(float x) { return x; }
HEDDLE_NARROW float sticky(double x) {
  float nearest = (float)x;
  if (nearest == x || x != x) return nearest;
  unsigned beyond = __builtin_fabs(nearest) > __builtin_fabs(x);
  return __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, nearest) - beyond) | 1);
}
HEDDLE_NARROW float sticky(long double x) { return sticky((double)x); }
template <class Integer>
HEDDLE_NARROW float sticky(Integer x) {
  if (sizeof x <= 2) return (float)x;
  if (sizeof x <= 4) return sticky((double)x);
  unsigned long long size = x > 0 ? (unsigned long long)x : 0 - (unsigned long long)x;
  if (size >> 53 && size % 2048) size = size / 2048 * 2048 | 2048;
  return sticky(x >= 0 ? (double)size : -(double)size);
}

HEDDLE_NARROW unsigned short bfloat_bits(float x) {
#if __CUDA_ARCH__ >= 800
  unsigned short bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
#else
  unsigned bits = __builtin_bit_cast(unsigned, x);
  return (unsigned short)(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#endif
}
}  // namespace __heddle

#define HEDDLE_TO(T) \
  HEDDLE_NARROW operator T() const { return __heddle::saturated<T>((float)*this); }

struct __nv_bfloat16 {
  __nv_bfloat16() = default;
  template <class Number, class = char[!__is_class(Number)], class = decltype((float)Number())>
  HEDDLE_NARROW __nv_bfloat16(Number x) : __x(__heddle::bfloat_bits(__heddle::sticky(x))) {}
  HEDDLE_NARROW constexpr __nv_bfloat16(__nv_bfloat16_raw raw) : __x(raw.x) {}
  HEDDLE_NARROW explicit __nv_bfloat16(__half x) : __x(__heddle::bfloat_bits(x)) {}
  HEDDLE_RAW_ACCESS(__nv_bfloat16, __nv_bfloat16_raw)
  HEDDLE_NARROW operator float() const { return __builtin_bit_cast(float, (unsigned)__x << 16); }
  HEDDLE_NARROW operator bool() const { return __x & 0x7fff; }
  HEDDLE_TO(char)
  HEDDLE_TO(signed char)
  HEDDLE_TO(unsigned char)
  HEDDLE_TO(short)
  HEDDLE_TO(unsigned short)
  HEDDLE_TO(int)
  HEDDLE_TO(unsigned)
  HEDDLE_TO(long)
  HEDDLE_TO(unsigned long)
  HEDDLE_TO(long long)
  HEDDLE_TO(unsigned long long)

  unsigned short __x;
};
#undef HEDDLE_TO

HEDDLE_NARROW __half::__half(__nv_bfloat16 x) : __half((float)x) {}

struct __align__(4) __nv_bfloat162 {
  __nv_bfloat162() = default;
  HEDDLE_NARROW __nv_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) : x(low), y(high) {}
  HEDDLE_NARROW __nv_bfloat162(__nv_bfloat162_raw raw)
      : x(__nv_bfloat16_raw{raw.x}), y(__nv_bfloat16_raw{raw.y}) {}
  HEDDLE_NARROW operator __nv_bfloat162_raw() const {
    return __builtin_bit_cast(__nv_bfloat162_raw, *this);
  }

  __nv_bfloat16 x, y;
};

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)

#ifdef __CUDA__
#define HEDDLE_FMA(name, T, Bits, r, type)                                 \
  HEDDLE_DEVICE T name(T a, T b, T c) {                                    \
    Bits bits = __builtin_bit_cast(Bits, c);                               \
    asm("fma.rn" type " %0, %1, %2, %0;"                                   \
        : "+" r(bits)                                                      \
        : r(__builtin_bit_cast(Bits, a)), r(__builtin_bit_cast(Bits, b))); \
    return __builtin_bit_cast(T, bits);                                    \
  }
HEDDLE_FMA(__hfma, nv_bfloat16, short, "h", ".bf16")
HEDDLE_FMA(__hfma2, nv_bfloat162, int, "r", ".bf16x2")
#undef HEDDLE_FMA
#endif

/* A float has bits enough that rounding twice does no harm. sm_80 has only the fused instruction.
 */
#if __CUDA_ARCH__ >= 800
#define HEDDLE_EITHER(fused, plain) fused
#else
#define HEDDLE_EITHER(fused, plain) plain
#endif
#define HEDDLE_ARITHMETIC(op, name, x1, x2, x3)                                               \
  HEDDLE_NARROW nv_bfloat16 __h##name(nv_bfloat16 a, nv_bfloat16 b) {                         \
    return HEDDLE_EITHER(__hfma(x1, x2, x3), (float)a op(float) b);                           \
  }                                                                                           \
  HEDDLE_NARROW nv_bfloat162 __h##name##2(nv_bfloat162 a, nv_bfloat162 b) {                   \
    return HEDDLE_EITHER(__hfma2(__heddle::both(x1), __heddle::both(x2), __heddle::both(x3)), \
                         nv_bfloat162(__h##name(a.x, b.x), __h##name(a.y, b.y)));             \
  }                                                                                           \
  HEDDLE_NARROW nv_bfloat16 __h##name##_rn(nv_bfloat16 a, nv_bfloat16 b) {                    \
    return __h##name(a, b);                                                                   \
  }                                                                                           \
  HEDDLE_NARROW nv_bfloat162 __h##name##2_rn(nv_bfloat162 a, nv_bfloat162 b) {                \
    return __h##name##2(a, b);                                                                \
  }                                                                                           \
  HEDDLE_NARROW nv_bfloat16 __h##name##_sat(nv_bfloat16 a, nv_bfloat16 b) {                   \
    float x = __h##name(a, b);                                                                \
    return x > 1 ? 1 : x > 0 ? x : 0;                                                         \
  }                                                                                           \
  HEDDLE_NARROW nv_bfloat162 __h##name##2_sat(nv_bfloat162 a, nv_bfloat162 b) {               \
    return {__h##name##_sat(a.x, b.x), __h##name##_sat(a.y, b.y)};                            \
  }
#define HEDDLE_BITS(bits) \
  __nv_bfloat16_raw { bits }

namespace __heddle {
HEDDLE_NARROW nv_bfloat162 both(nv_bfloat162 a) { return a; }
HEDDLE_NARROW nv_bfloat162 both(nv_bfloat16 a) { return {a, a}; }
}  // namespace __heddle

HEDDLE_ARITHMETIC(+, add, b, HEDDLE_BITS(0x3f80), a) /* b * 1 + a */
HEDDLE_ARITHMETIC(-, sub, b, HEDDLE_BITS(0xbf80), a) /* b * -1 + a */
HEDDLE_ARITHMETIC(*, mul, a, b, HEDDLE_BITS(0x8000)) /* a * b + -0 */
#undef HEDDLE_BITS
#undef HEDDLE_ARITHMETIC
#undef HEDDLE_EITHER

HEDDLE_NARROW nv_bfloat16 __hdiv(nv_bfloat16 a, nv_bfloat16 b) { return (float)a / (float)b; }
HEDDLE_NARROW nv_bfloat162 __h2div(nv_bfloat162 a, nv_bfloat162 b) {
  return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)};
}

#define HEDDLE_ONE __nv_bfloat16
#define HEDDLE_TWO __nv_bfloat162
#define HEDDLE_NAMED(before, after) before##bfloat16##after
#define HEDDLE_DOUBLED __bfloat162bfloat162
#define HEDDLE_VALUE(a) (float)(a)
#define HEDDLE_PTX ".bf16"
#include "heddle/narrow.h"
