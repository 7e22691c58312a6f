/* The 8-bit floats, alone and in twos and fours: E4M3, which has no infinity, and E5M2; and E8M0, a
 * power of two for scaling. No GPU up to sm_80 has instructions for them. */
#pragma once

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

/* Rounds to nearest even. Too large a value gives the largest, or else E5M2's infinity or a NaN. */
HEDDLE_NARROW __nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, __nv_saturation_t saturation,
                                                       __nv_fp8_interpretation_t kind) {
  const bool wide = kind == __NV_E5M2;
  const unsigned dropped = wide ? 21 : 20, bias = wide ? 15 : 7, most = wide ? 0x7b : 0x7e;
  unsigned bits = __builtin_bit_cast(unsigned, x), sign = bits >> 24 & 0x80, code;
  if (x != x) return 0x7f;
  bits &= 0x7fffffff;
  if (bits >> 23 > 127 - bias) {
    bits -= (127 - bias) << 23;
    code = (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
  } else {
    code = (unsigned)__builtin_rintf(__builtin_fabsf(x) * (wide ? 65536.0f : 512.0f));
  }
  if (code > most) code = most + (saturation == __NV_NOSAT);
  return (__nv_fp8_storage_t)(sign | code);
}

HEDDLE_NARROW __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code,
                                                 __nv_fp8_interpretation_t kind) {
  unsigned sign = (code & 0x80U) << 8, size = code & 0x7fU;
  if (size > (kind == __NV_E5M2 ? 0x7c : 0x7e)) return {0x7fff};
  if (kind == __NV_E5M2) return {(unsigned short)(code << 8)};
  return __ushort_as_half((unsigned short)(sign | size << 7)) * __half(256);
}

HEDDLE_NARROW __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t codes,
                                                     __nv_fp8_interpretation_t kind) {
  return {__nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)codes, kind).x,
          __nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)(codes >> 8), kind).x};
}

#define HEDDLE_FROM_ONE(name, T, value)                                                        \
  HEDDLE_NARROW __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T x, __nv_saturation_t saturation, \
                                                            __nv_fp8_interpretation_t kind) {  \
    return __nv_cvt_float_to_fp8(value, saturation, kind);                                     \
  }
#define HEDDLE_FROM_TWO(name, T, One)                                                         \
  HEDDLE_NARROW __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(                             \
      T a, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {                    \
    return (__nv_fp8x2_storage_t)(__nv_cvt_##name##_to_fp8(One{a.x}, saturation, kind) |      \
                                  __nv_cvt_##name##_to_fp8(One{a.y}, saturation, kind) << 8); \
  }
HEDDLE_FROM_ONE(double, double, __heddle::sticky(x))
HEDDLE_FROM_ONE(halfraw, __half_raw, __half(x))
HEDDLE_FROM_ONE(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat16(x))
HEDDLE_FROM_TWO(float, float2, float)
HEDDLE_FROM_TWO(double, double2, double)
HEDDLE_FROM_TWO(halfraw, __half2_raw, __half_raw)
HEDDLE_FROM_TWO(bfloat16raw, __nv_bfloat162_raw, __nv_bfloat16_raw)
#undef HEDDLE_FROM_TWO
#undef HEDDLE_FROM_ONE

/* The power of two that is next to the value's size, above it or else below. */
HEDDLE_NARROW __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x, __nv_saturation_t saturation,
                                                        cudaRoundMode rounding) {
  unsigned bits = __builtin_bit_cast(unsigned, x) & 0x7fffffff;
  unsigned code =
      bits <= 0x400000 ? 0 : (bits + (rounding == cudaRoundPosInf ? 0x7fffff : 0)) >> 23;
  return (__nv_fp8_storage_t)(x != x                                         ? 0xff
                              : code == 0xff && saturation == __NV_SATFINITE ? 0xfe
                                                                             : code);
}

HEDDLE_NARROW __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, __nv_saturation_t saturation,
                                                         cudaRoundMode rounding) {
  return __nv_cvt_float_to_e8m0(__heddle::sticky(x), saturation, rounding);
}

HEDDLE_NARROW __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(__nv_bfloat16_raw x,
                                                              __nv_saturation_t saturation,
                                                              cudaRoundMode rounding) {
  return __nv_cvt_float_to_e8m0(__nv_bfloat16(x), saturation, rounding);
}

HEDDLE_NARROW __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t code) {
  return {(unsigned short)(code == 0xff ? 0x7fff : code ? code << 7 : 0x40)};
}

namespace __heddle {
HEDDLE_NARROW float sticky(__half x) { return x; }
HEDDLE_NARROW float sticky(__nv_bfloat16 x) { return x; }

template <__nv_fp8_interpretation_t kind>
struct Fp8 {
  static HEDDLE_NARROW unsigned encode(float x) {
    return __nv_cvt_float_to_fp8(x, __NV_SATFINITE, kind);
  }
  static HEDDLE_NARROW float decode(unsigned code) {
    return __half(__nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)code, kind));
  }
};

struct Scale {
  static HEDDLE_NARROW unsigned encode(float x) {
    return __nv_cvt_float_to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf);
  }
  static HEDDLE_NARROW float decode(unsigned code) {
    return __nv_bfloat16(__nv_cvt_e8m0_to_bf16raw((__nv_fp8_storage_t)code));
  }
};
}  // namespace __heddle

#define HEDDLE_TO(T, Format) \
  HEDDLE_NARROW explicit operator T() const { return __heddle::saturated<T>(Format::decode(__x)); }
#define HEDDLE_TYPES(name, Format)                                                                 \
  struct __nv_fp8_##name {                                                                         \
    __nv_fp8_##name() = default;                                                                   \
    template <class Number>                                                                        \
    HEDDLE_NARROW explicit __nv_fp8_##name(Number x)                                               \
        : __x((__nv_fp8_storage_t)Format::encode(__heddle::sticky(x))) {}                          \
    HEDDLE_NARROW explicit operator float() const { return Format::decode(__x); }                  \
    HEDDLE_NARROW explicit operator double() const { return Format::decode(__x); }                 \
    HEDDLE_NARROW explicit operator __half() const { return Format::decode(__x); }                 \
    HEDDLE_NARROW explicit operator __nv_bfloat16() const { return Format::decode(__x); }          \
    HEDDLE_NARROW explicit operator bool() const { return Format::decode(__x) != 0; }              \
    HEDDLE_TO(char, Format)                                                                        \
    HEDDLE_TO(signed char, Format)                                                                 \
    HEDDLE_TO(unsigned char, Format)                                                               \
    HEDDLE_TO(short, Format)                                                                       \
    HEDDLE_TO(unsigned short, Format)                                                              \
    HEDDLE_TO(int, Format)                                                                         \
    HEDDLE_TO(unsigned, Format)                                                                    \
    HEDDLE_TO(long, Format)                                                                        \
    HEDDLE_TO(unsigned long, Format)                                                               \
    HEDDLE_TO(long long, Format)                                                                   \
    HEDDLE_TO(unsigned long long, Format)                                                          \
    __nv_fp8_storage_t __x;                                                                        \
  };                                                                                               \
  struct __nv_fp8x2_##name {                                                                       \
    __nv_fp8x2_##name() = default;                                                                 \
    template <class Pair>                                                                          \
    HEDDLE_NARROW explicit __nv_fp8x2_##name(Pair a)                                               \
        : __x((__nv_fp8x2_storage_t)(__nv_fp8_##name(a.x).__x | __nv_fp8_##name(a.y).__x << 8)) {} \
    HEDDLE_NARROW explicit operator float2() const {                                               \
      return make_float2(Format::decode(__x), Format::decode(__x >> 8U));                          \
    }                                                                                              \
    HEDDLE_NARROW explicit operator __half2() const { return __float22half2_rn((float2) * this); } \
    HEDDLE_NARROW explicit operator __nv_bfloat162() const {                                       \
      return __float22bfloat162_rn((float2) * this);                                               \
    }                                                                                              \
    __nv_fp8x2_storage_t __x;                                                                      \
  };                                                                                               \
  struct __nv_fp8x4_##name {                                                                       \
    __nv_fp8x4_##name() = default;                                                                 \
    template <class Pair>                                                                          \
    HEDDLE_NARROW explicit __nv_fp8x4_##name(Pair low, Pair high)                                  \
        : __x(__nv_fp8x2_##name(low).__x | (unsigned)__nv_fp8x2_##name(high).__x << 16) {}         \
    template <class Four>                                                                          \
    HEDDLE_NARROW explicit __nv_fp8x4_##name(Four a)                                               \
        : __nv_fp8x4_##name(make_float2(__heddle::sticky(a.x), __heddle::sticky(a.y)),             \
                            make_float2(__heddle::sticky(a.z), __heddle::sticky(a.w))) {}          \
    HEDDLE_NARROW explicit operator float4() const {                                               \
      return make_float4(Format::decode(__x), Format::decode(__x >> 8), Format::decode(__x >> 16), \
                         Format::decode(__x >> 24));                                               \
    }                                                                                              \
    __nv_fp8x4_storage_t __x;                                                                      \
  };
HEDDLE_TYPES(e4m3, __heddle::Fp8<__NV_E4M3>)
HEDDLE_TYPES(e5m2, __heddle::Fp8<__NV_E5M2>)
HEDDLE_TYPES(e8m0, __heddle::Scale)
#undef HEDDLE_TYPES
#undef HEDDLE_TO
