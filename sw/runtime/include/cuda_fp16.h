/* Half precision, alone and in pairs, over the compiler's _Float16. */
#pragma once

#include "heddle/narrow_types.h"

struct __align__(2) __half_raw {
  unsigned short x;
};

struct __align__(4) __half2_raw {
  unsigned short x, y;
};

#ifdef __CUDA_ARCH__ /* where the instruction that converts to a word saturates */
#define HEDDLE_TO_WORD(T, r, type)                                                           \
  HEDDLE_NARROW operator T() const {                                                         \
    T x;                                                                                     \
    asm("cvt.rzi" type ".f16 %0, %1;" : "=" r(x) : "h"(__builtin_bit_cast(short, __value))); \
    return x;                                                                                \
  }
#else
#define HEDDLE_TO_WORD(T, r, type) HEDDLE_TO(T)
#endif
#define HEDDLE_TO(T) \
  HEDDLE_NARROW operator T() const { return __heddle::saturated<T>((float)__value); }

struct __nv_bfloat16;

struct __half {
  __half() = default;
  template <class Number, class = char[!__is_class(Number)], class = decltype((_Float16)Number())>
  HEDDLE_NARROW __half(Number number) : __value((_Float16)number) {
#ifndef __CUDA_ARCH__
    if (__value != __value) __x = 0x7fff; /* the device's one NaN */
#endif
  }
  HEDDLE_NARROW constexpr __half(__half_raw raw) : __x(raw.x) {}
  HEDDLE_NARROW explicit __half(__nv_bfloat16 x); /* in cuda_bf16.h */
  HEDDLE_RAW_ACCESS(__half, __half_raw)
  HEDDLE_NARROW operator float() const { return (float)__value; }
  HEDDLE_NARROW operator bool() const { return __value != 0; }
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

  union {
    unsigned short __x; /* libcu++ reads this */
    _Float16 __value;
  };
};
#undef HEDDLE_TO
#undef HEDDLE_TO_WORD

struct __align__(4) __half2 {
  __half2() = default;
  HEDDLE_NARROW __half2(__half low, __half high) : x(low), y(high) {}
  HEDDLE_NARROW __half2(__half2_raw raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
  HEDDLE_NARROW operator __half2_raw() const { return __builtin_bit_cast(__half2_raw, *this); }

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
HEDDLE_NARROW Pair pair_of(half2 a) { return __builtin_bit_cast(Pair, a); }
HEDDLE_NARROW half2 half2_of(Pair a) { return __builtin_bit_cast(half2, a); }
}  // namespace __heddle

/* Arithmetic */
#define HEDDLE_ARITHMETIC(op, name, pair_name)                               \
  HEDDLE_NARROW half name(half a, half b) { return a.__value op b.__value; } \
  HEDDLE_NARROW half2 pair_name(half2 a, half2 b) {                          \
    return __heddle::half2_of(__heddle::pair_of(a) op __heddle::pair_of(b)); \
  }
HEDDLE_ARITHMETIC(+, __hadd, __hadd2)
HEDDLE_ARITHMETIC(-, __hsub, __hsub2)
HEDDLE_ARITHMETIC(*, __hmul, __hmul2)
HEDDLE_ARITHMETIC(/, __hdiv, __h2div)
#undef HEDDLE_ARITHMETIC

#ifdef __CUDA__
HEDDLE_DEVICE half __hfma(half a, half b, half c) {
  return __builtin_elementwise_fma(a.__value, b.__value, c.__value);
}

HEDDLE_DEVICE half2 __hfma2(half2 a, half2 b, half2 c) {
  using namespace __heddle;
  return half2_of(__builtin_elementwise_fma(pair_of(a), pair_of(b), pair_of(c)));
}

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
#endif

#define HEDDLE_ONE __half
#define HEDDLE_TWO __half2
#define HEDDLE_NAMED(before, after) before##half##after
#define HEDDLE_DOUBLED __half2half2
#define HEDDLE_VALUE(a) (a).__value
#define HEDDLE_PTX ".f16"
#include "heddle/narrow.h"
