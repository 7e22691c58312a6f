/* Half precision, alone and in pairs, over the compiler's _Float16. */
#pragma once

#include "cuda_runtime.h"

#define HEDDLE_HALF __host__ __device__ __forceinline__

struct __align__(2) __half_raw {
  unsigned short x;
};

struct __align__(4) __half2_raw {
  unsigned short x, y;
};

namespace __heddle {
/* Rounds toward zero, to the nearest value of T. A NaN gives 0, or the top bit of a 64-bit type. */
template <class T>
HEDDLE_HALF T saturated(_Float16 value) {
  const T least = (T)-1 < 0 ? (T)(1ULL << (8 * sizeof(T) - 1)) : 0, most = ~least;
  float x = (float)value;
  if (x != x) return sizeof(T) == 8 ? (T)(1ULL << 63) : 0;
  return x <= (float)least ? least : x >= (float)most ? most : (T)x;
}
}  // namespace __heddle

#ifdef __CUDA_ARCH__ /* where the instruction that converts to a word saturates */
#define HEDDLE_TO_WORD(T, r, type)                                                           \
  HEDDLE_HALF operator T() const {                                                           \
    T x;                                                                                     \
    asm("cvt.rzi" type ".f16 %0, %1;" : "=" r(x) : "h"(__builtin_bit_cast(short, __value))); \
    return x;                                                                                \
  }
#else
#define HEDDLE_TO_WORD(T, r, type) HEDDLE_TO(T)
#endif
#define HEDDLE_TO(T) \
  HEDDLE_HALF operator T() const { return __heddle::saturated<T>(__value); }

struct __half {
  __half() = default;
  template <class Number, class = char[!__is_class(Number)], class = decltype((_Float16)Number())>
  HEDDLE_HALF __half(Number number) : __value((_Float16)number) {
#ifndef __CUDA_ARCH__
    if (__value != __value) *this = __half_raw{0x7fff}; /* the device's one NaN */
#endif
  }
  HEDDLE_HALF __half(__half_raw raw) : __value(__builtin_bit_cast(_Float16, raw)) {}
  HEDDLE_HALF operator __half_raw() const { return __builtin_bit_cast(__half_raw, __value); }
  HEDDLE_HALF operator float() const { return (float)__value; }
  HEDDLE_HALF operator bool() const { return __value != 0; }
  HEDDLE_TO(char)
  HEDDLE_TO(signed char)
  HEDDLE_TO(unsigned char)
  HEDDLE_TO_WORD(short, "h", ".s16")
  HEDDLE_TO_WORD(unsigned short, "h", ".u16")
  HEDDLE_TO_WORD(int, "r", ".s32")
  HEDDLE_TO_WORD(unsigned, "r", ".u32")
  HEDDLE_TO_WORD(long, "l", ".s64")
  HEDDLE_TO_WORD(unsigned long, "l", ".u64")
  HEDDLE_TO_WORD(long long, "l", ".s64")
  HEDDLE_TO_WORD(unsigned long long, "l", ".u64")

  _Float16 __value;
};
#undef HEDDLE_TO
#undef HEDDLE_TO_WORD

struct __align__(4) __half2 {
  __half2() = default;
  HEDDLE_HALF __half2(__half low, __half high) : x(low), y(high) {}
  HEDDLE_HALF __half2(__half2_raw raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
  HEDDLE_HALF operator __half2_raw() const { return __builtin_bit_cast(__half2_raw, *this); }

  __half x, y;
};

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)

namespace __heddle {
/* Arithmetic on this type becomes one f16x2 instruction. */
typedef _Float16 Pair __attribute__((vector_size(4)));
HEDDLE_HALF Pair pair_of(half2 a) { return __builtin_bit_cast(Pair, a); }
HEDDLE_HALF half2 half2_of(Pair a) { return __builtin_bit_cast(half2, a); }
}  // namespace __heddle

/* Conversions */
HEDDLE_HALF half __float2half(float x) { return x; }
HEDDLE_HALF half __float2half_rn(float x) { return x; }
HEDDLE_HALF half __double2half(double x) { return x; }
HEDDLE_HALF half __int2half_rn(int x) { return x; }
HEDDLE_HALF half __uint2half_rn(unsigned x) { return x; }
HEDDLE_HALF half __short2half_rn(short x) { return x; }
HEDDLE_HALF half __ushort2half_rn(unsigned short x) { return x; }
HEDDLE_HALF half __ll2half_rn(long long x) { return x; }
HEDDLE_HALF half __ull2half_rn(unsigned long long x) { return x; }
HEDDLE_HALF float __half2float(half a) { return a; }
HEDDLE_HALF signed char __half2char_rz(half a) { return a; }
HEDDLE_HALF unsigned char __half2uchar_rz(half a) { return a; }
HEDDLE_HALF short __half2short_rz(half a) { return a; }
HEDDLE_HALF unsigned short __half2ushort_rz(half a) { return a; }
HEDDLE_HALF int __half2int_rz(half a) { return a; }
HEDDLE_HALF unsigned __half2uint_rz(half a) { return a; }
HEDDLE_HALF long long __half2ll_rz(half a) { return a; }
HEDDLE_HALF unsigned long long __half2ull_rz(half a) { return a; }
HEDDLE_HALF half __short_as_half(short bits) { return __builtin_bit_cast(half, bits); }
HEDDLE_HALF half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(half, bits); }
HEDDLE_HALF short __half_as_short(half a) { return __builtin_bit_cast(short, a); }
HEDDLE_HALF unsigned short __half_as_ushort(half a) {
  return __builtin_bit_cast(unsigned short, a);
}

/* Packing and unpacking */
HEDDLE_HALF half2 make_half2(half low, half high) { return {low, high}; }
HEDDLE_HALF half2 __halves2half2(half low, half high) { return {low, high}; }
HEDDLE_HALF half2 __half2half2(half a) { return {a, a}; }
HEDDLE_HALF half2 __float2half2_rn(float x) { return {x, x}; }
HEDDLE_HALF half2 __floats2half2_rn(float low, float high) { return {low, high}; }
HEDDLE_HALF half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
HEDDLE_HALF float2 __half22float2(half2 a) { return make_float2(a.x, a.y); }
HEDDLE_HALF half __low2half(half2 a) { return a.x; }
HEDDLE_HALF half __high2half(half2 a) { return a.y; }
HEDDLE_HALF float __low2float(half2 a) { return a.x; }
HEDDLE_HALF float __high2float(half2 a) { return a.y; }
HEDDLE_HALF half2 __low2half2(half2 a) { return {a.x, a.x}; }
HEDDLE_HALF half2 __high2half2(half2 a) { return {a.y, a.y}; }
HEDDLE_HALF half2 __lowhigh2highlow(half2 a) { return {a.y, a.x}; }
HEDDLE_HALF half2 __lows2half2(half2 a, half2 b) { return {a.x, b.x}; }
HEDDLE_HALF half2 __highs2half2(half2 a, half2 b) { return {a.y, b.y}; }

/* Arithmetic */
#define HEDDLE_ARITHMETIC(op, name, pair_name)                                \
  HEDDLE_HALF half name(half a, half b) { return a.__value op b.__value; }    \
  HEDDLE_HALF half2 pair_name(half2 a, half2 b) {                             \
    return __heddle::half2_of(__heddle::pair_of(a) op __heddle::pair_of(b));  \
  }                                                                           \
  HEDDLE_HALF half operator op(half a, half b) { return name(a, b); }         \
  HEDDLE_HALF half2 operator op(half2 a, half2 b) { return pair_name(a, b); } \
  HEDDLE_HALF half &operator op##=(half & a, half b) { return a = a op b; }   \
  HEDDLE_HALF half2 &operator op##=(half2 & a, half2 b) { return a = a op b; }
HEDDLE_ARITHMETIC(+, __hadd, __hadd2)
HEDDLE_ARITHMETIC(-, __hsub, __hsub2)
HEDDLE_ARITHMETIC(*, __hmul, __hmul2)
HEDDLE_ARITHMETIC(/, __hdiv, __h2div)
#undef HEDDLE_ARITHMETIC

HEDDLE_HALF half __hneg(half a) { return -a.__value; }
HEDDLE_HALF half __habs(half a) { return __short_as_half(__half_as_short(a) & 0x7fff); }
HEDDLE_HALF half2 __hneg2(half2 a) { return {__hneg(a.x), __hneg(a.y)}; }
HEDDLE_HALF half2 __habs2(half2 a) { return {__habs(a.x), __habs(a.y)}; }
HEDDLE_HALF bool __hisnan(half a) { return __builtin_isnan(a.__value); }
HEDDLE_HALF half2 __hisnan2(half2 a) { return {__hisnan(a.x), __hisnan(a.y)}; }
HEDDLE_HALF int __hisinf(half a) { return __builtin_isinf_sign((float)a); }

#define HEDDLE_UNARY(T, negate, one)                   \
  HEDDLE_HALF T operator+(T a) { return a; }           \
  HEDDLE_HALF T operator-(T a) { return negate(a); }   \
  HEDDLE_HALF T &operator++(T &a) { return a += one; } \
  HEDDLE_HALF T &operator--(T &a) { return a -= one; } \
  HEDDLE_HALF T operator++(T &a, int) {                \
    T before = a;                                      \
    return ++a, before;                                \
  }                                                    \
  HEDDLE_HALF T operator--(T &a, int) {                \
    T before = a;                                      \
    return --a, before;                                \
  }
HEDDLE_UNARY(half, __hneg, half(1))
HEDDLE_UNARY(half2, __hneg2, half2(1, 1))
#undef HEDDLE_UNARY

/* -0 is less than 0, which a host's fminf need not know. Those that end in _nan pass a NaN on. */
#define HEDDLE_EXTREME(name, of_equal_bits)                                      \
  HEDDLE_HALF half __h##name(half a, half b) {                                   \
    if (a.__value != b.__value) return __builtin_f##name##f(a, b);               \
    return __short_as_half(__half_as_short(a) of_equal_bits __half_as_short(b)); \
  }                                                                              \
  HEDDLE_HALF half __h##name##_nan(half a, half b) {                             \
    return __hisnan(a) || __hisnan(b) ? CUDART_NAN_FP16 : __h##name(a, b);       \
  }                                                                              \
  HEDDLE_HALF half2 __h##name##2(half2 a, half2 b) {                             \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                           \
  }                                                                              \
  HEDDLE_HALF half2 __h##name##2_nan(half2 a, half2 b) {                         \
    return {__h##name##_nan(a.x, b.x), __h##name##_nan(a.y, b.y)};               \
  }
HEDDLE_EXTREME(min, |)
HEDDLE_EXTREME(max, &)
#undef HEDDLE_EXTREME

/* Comparisons. Those that end in u also hold for a NaN. Those of pairs give 1 or 0 in each half,
 * or (_mask) all ones or 0, or (__hb) whether both halves agree. */
#define HEDDLE_COMPARISON(name, expression)                                              \
  HEDDLE_HALF bool __h##name(half first, half second) {                                  \
    _Float16 a = first.__value, b = second.__value;                                      \
    return expression;                                                                   \
  }                                                                                      \
  HEDDLE_HALF half2 __h##name##2(half2 a, half2 b) {                                     \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                   \
  }                                                                                      \
  HEDDLE_HALF unsigned __h##name##2_mask(half2 a, half2 b) {                             \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0); \
  }                                                                                      \
  HEDDLE_HALF bool __hb##name##2(half2 a, half2 b) {                                     \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                   \
  }
#define HEDDLE_RELATION(op, name, opposite)                                \
  HEDDLE_COMPARISON(name, a op b)                                          \
  HEDDLE_COMPARISON(opposite, !(a op b))                                   \
  HEDDLE_HALF bool operator op(half a, half b) { return __h##name(a, b); } \
  HEDDLE_HALF bool operator op(half2 a, half2 b) { return __hb##name##2(a, b); }
HEDDLE_RELATION(==, eq, neu)
HEDDLE_RELATION(<, lt, geu)
HEDDLE_RELATION(<=, le, gtu)
HEDDLE_RELATION(>, gt, leu)
HEDDLE_RELATION(>=, ge, ltu)
HEDDLE_COMPARISON(ne, (a < b) || (a > b))
HEDDLE_COMPARISON(equ, !(a < b) && !(a > b))
#undef HEDDLE_RELATION
#undef HEDDLE_COMPARISON

HEDDLE_HALF bool operator!=(half a, half b) { return __hneu(a, b); }
HEDDLE_HALF bool operator!=(half2 a, half2 b) { return __hbneu2(a, b); }
#undef HEDDLE_HALF

#ifdef __CUDA__
#include "heddle/half_device.h"
#endif
