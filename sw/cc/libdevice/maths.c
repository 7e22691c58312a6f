/* The __nv_* functions behind the device's <math.h>, in both precisions. They are LLVM's own
 * operations where PTX has an instruction, libclc's (OpenCL's library) where it has the function,
 * and otherwise built from those. All of it becomes PTX that runs, and is timed, like any other. */
#include <stdbool.h>
#include <stdint.h>

#include "libdevice.h"

/* Defines X in single precision, whose names end in f, and in double. */
#define BOTH(X, name) X(name, float, f) X(name, double, )

/* libclc works on the bits of its operands, where -ftz would not reach them. */
LIBCLC static double flush(double x) { return x; }
LIBCLC static float flush(float x) {
  if (FLUSHES) __asm__("cvt.ftz.f32.f32 %0, %0;" : "+f"(x));
  return x;
}

#define UNARY(name, T, f) \
  LIBCLC T name(T);       \
  T __nv_##name##f(T x) { return name(flush(x)); }
#define BINARY(name, T, f) \
  LIBCLC T name(T, T);     \
  T __nv_##name##f(T x, T y) { return flush(name(flush(x), flush(y))); }
#define BUILTIN_UNARY(name, T, f) \
  T __nv_##name##f(T x) { return __builtin_##name##f(x); }
#define BUILTIN_BINARY(name, T, f) \
  T __nv_##name##f(T x, T y) { return __builtin_##name##f(x, y); }

/* libclc's function, except where `special` holds: there it goes wrong, and `value` is right. */
#define GUARDED(name, T, f, special, value) \
  LIBCLC T name(T);                         \
  T __nv_##name##f(T x) { return (special) ? (value) : name(x); }
#define KEEPS_ZERO(name) UNARY(name, float, f) GUARDED(name, double, , x == 0, x)
#define KEEPS_NAN(name) UNARY(name, float, f) GUARDED(name, double, , __builtin_isnan(x), x)

/* clang-format off */
KEEPS_ZERO(sin)     BOTH(UNARY, cos)    KEEPS_ZERO(tan)
BOTH(UNARY, asin)   BOTH(UNARY, acos)   KEEPS_ZERO(atan)    BOTH(BINARY, atan2) BOTH(BINARY, hypot)
KEEPS_NAN(sinh)     KEEPS_NAN(cosh)     BOTH(UNARY, tanh)
BOTH(UNARY, asinh)  BOTH(UNARY, acosh)  BOTH(UNARY, atanh)
BOTH(UNARY, exp10)  KEEPS_ZERO(expm1)
BOTH(UNARY, log)    BOTH(UNARY, log2)   BOTH(UNARY, log10)  BOTH(UNARY, log1p)  BOTH(UNARY, logb)
KEEPS_ZERO(erf)     BOTH(UNARY, cbrt)   BOTH(BINARY, pow)   BOTH(BINARY, fdim)
BOTH(BUILTIN_UNARY, ceil)   BOTH(BUILTIN_UNARY, floor)  BOTH(BUILTIN_UNARY, trunc)
BOTH(BUILTIN_UNARY, round)  BOTH(BUILTIN_UNARY, rint)   BOTH(BUILTIN_UNARY, nearbyint)
BOTH(BUILTIN_UNARY, fabs)   BUILTIN_BINARY(copysign, double, )
BOTH(BUILTIN_BINARY, fmin)  BOTH(BUILTIN_BINARY, fmax)
UNARY(exp, double, ) UNARY(exp2, double, ) UNARY(erfc, double, ) UNARY(lgamma, double, )
GUARDED(lgamma, float, f, x < 0 && (x > -0x1p-30F || x < -0x1p30F), x > -1 ? -log(-x) : INFINITY)

float __nv_sqrtf(float x) { return FLUSHES ? __nvvm_sqrt_rn_ftz_f(x) : __nvvm_sqrt_rn_f(x); }
/* clang-format on */
double __nv_sqrt(double x) { return __nvvm_sqrt_rn_d(x); }
float __nv_rsqrtf(float x) {
  return FLUSHES ? __nvvm_rsqrt_approx_ftz_f(x) : __nvvm_rsqrt_approx_f(x);
}
double __nv_rsqrt(double x) { return 1 / __nv_sqrt(x); }

/* These use the special function unit as NVIDIA's do, and unlike libclc's keep subnormal results.
 * log2(e) is taken in two parts, so that the fraction loses nothing to a large x. */
float __nv_expf(float x) {
  const float high = 0x1.715476p0F, low = 0x1.4ae0cp-26F;
  float whole = __nv_fminf(__nv_fmaxf(__nv_rintf(x * high), -126), 126);
  float fraction = __builtin_fmaf(x, low, __builtin_fmaf(x, high, -whole));
  return __nv_exp2f(fraction) * __builtin_bit_cast(float, ((int32_t)whole + 127) << 23);
}

/* This alone keeps a subnormal number under -ftz. */
float __nv_copysignf(float x, float y) {
  __asm__("copysign.f32 %0, %1, %0;" : "+f"(x) : "f"(y));
  return x;
}

int __nv_finitef(float x) { return __builtin_isfinite(x); }
int __nv_isfinited(double x) { return __builtin_isfinite(x); }
int __nv_isinff(float x) { return __builtin_isinf(x); }
int __nv_isinfd(double x) { return __builtin_isinf(x); }
int __nv_isnanf(float x) { return __builtin_isnan(x); }
int __nv_isnand(double x) { return __builtin_isnan(x); }
int __nv_signbitf(float x) { return __builtin_signbit(x); }
int __nv_signbitd(double x) { return __builtin_signbit(x); }

/* These saturate, where a cast would be undefined. */
LIBCLC static int64_t to_integer(float x) { return __nvvm_f2ll_rz(x); }
LIBCLC static int64_t to_integer(double x) { return __nvvm_d2ll_rz(x); }

/* Functions with other signatures, and those that are a line over the ones above. A zero of sinpi
 * has the sign of x, and one of cospi is positive. */
#define DERIVED(unused, T, f)                                                                \
  LIBCLC T frexp(T, int *);                                                                  \
  LIBCLC T modf(T, T *);                                                                     \
  LIBCLC T sinpi(T);                                                                         \
  LIBCLC T cospi(T);                                                                         \
  LIBCLC int ilogb(T);                                                                       \
  T __nv_frexp##f(T x, int *exponent) {                                                      \
    return __builtin_isnan(x) ? (*exponent = 0, x) : frexp(flush(x), exponent);              \
  }                                                                                          \
  T __nv_modf##f(T x, T *whole) { return modf(x, whole); }                                   \
  int __nv_ilogb##f(T x) { return __builtin_isnan(x) ? INT32_MIN : ilogb(x); }               \
  T __nv_fma##f(T x, T y, T z) { return __builtin_fma##f(x, y, z); }                         \
  int64_t __nv_llrint##f(T x) { return to_integer(__nv_rint##f(x)); }                        \
  int64_t __nv_llround##f(T x) { return to_integer(__nv_round##f(x)); }                      \
  T __nv_sinpi##f(T x) { return x == __nv_trunc##f(x) ? 0 * x : sinpi(x); }                  \
  T __nv_cospi##f(T x) { return cospi(x) + 0; }                                              \
  void __nv_sincos##f(T x, T *sine, T *cosine) { *sine = __nv_sin##f(x), *cosine = cos(x); } \
  void __nv_sincospi##f(T x, T *sine, T *cosine) {                                           \
    *sine = __nv_sinpi##f(x), *cosine = __nv_cospi##f(x);                                    \
  }                                                                                          \
  T __nv_rcbrt##f(T x) { return 1 / cbrt(x); }                                               \
  T __nv_powi##f(T x, int n) { return (T)pow((double)x, (double)n); }
BOTH(DERIVED, )

/* Lengths of vectors. Values beyond `large` or its reciprocal are scaled by `shrink` or its
 * reciprocal, so that their squares stay in range. An infinity prevails over a NaN. */
#define LENGTHS(T, f, large, shrink)                                                          \
  static T scaled_length##f(int count, const T *values, T *scale) {                           \
    T largest = 0, sum = 0;                                                                   \
    for (int i = 0; i < count; i++) largest = __nv_fmax##f(largest, __nv_fabs##f(values[i])); \
    *scale = largest > (large) ? (shrink) : largest < 1 / (large) ? 1 / (shrink) : 1;         \
    for (int i = 0; i < count; i++)                                                           \
      sum = __nv_fma##f(values[i] * *scale, values[i] * *scale, sum);                         \
    return __builtin_isinf(largest) ? largest : __nv_sqrt##f(sum);                            \
  }                                                                                           \
  T __nv_norm##f(int count, const T *values) {                                                \
    T scale, length = scaled_length##f(count, values, &scale);                                \
    return length / scale;                                                                    \
  }                                                                                           \
  T __nv_rnorm##f(int count, const T *values) {                                               \
    T scale, length = scaled_length##f(count, values, &scale);                                \
    return scale / length;                                                                    \
  }                                                                                           \
  T __nv_norm3d##f(T x, T y, T z) { return __nv_norm##f(3, (T[]){x, y, z}); }                 \
  T __nv_norm4d##f(T x, T y, T z, T w) { return __nv_norm##f(4, (T[]){x, y, z, w}); }         \
  T __nv_rhypot##f(T x, T y) { return __nv_rnorm##f(2, (T[]){x, y}); }                        \
  T __nv_rnorm3d##f(T x, T y, T z) { return __nv_rnorm##f(3, (T[]){x, y, z}); }               \
  T __nv_rnorm4d##f(T x, T y, T z, T w) { return __nv_rnorm##f(4, (T[]){x, y, z, w}); }
LENGTHS(float, f, 0x1p40F, 0x1p-90F)
LENGTHS(double, , 0x1p400, 0x1p-700)

/* Neighbours have consecutive bits. */
#define NEXT_AFTER(T, f, Bits, least)                                                        \
  T __nv_nextafter##f(T x, T y) {                                                            \
    x = flush(x), y = flush(y);                                                              \
    if (__builtin_isunordered(x, y)) return x + y;                                           \
    if (x == y) return y;                                                                    \
    if (x == 0) return __nv_copysign##f(least, y);                                           \
    return flush(                                                                            \
        __builtin_bit_cast(T, __builtin_bit_cast(Bits, x) + ((x < y) == (x > 0) ? 1 : -1))); \
  }
NEXT_AFTER(float, f, int32_t, FLUSHES ? __FLT_MIN__ : __FLT_DENORM_MIN__)
NEXT_AFTER(double, , int64_t, __DBL_DENORM_MIN__)

LIBCLC double ldexp(double, int);
double __nv_ldexp(double x, int n) { return __builtin_isnan(x) ? x : ldexp(x, n); }
double __nv_scalbn(double x, int n) { return __nv_ldexp(x, n); }

/* libclc's ldexpf flushes subnormal numbers. Every float is a normal double. */
float __nv_ldexpf(float x, int n) { return (float)__nv_ldexp(flush(x), n); }
float __nv_scalbnf(float x, int n) { return __nv_ldexpf(x, n); }

/* libclc's remainders overflow near the largest double, and flush subnormal floats. */
static double room_for(double x, double y) {
  return __nv_fabs(x) > 0x1p1022 && __nv_fabs(y) > 1 ? 0.25 : 1;
}
static bool near_subnormal(float x, float y) {
  return __nv_fminf(__nv_fabsf(x), __nv_fabsf(y)) < 0x1p-100F;
}

LIBCLC float fmod(float, float);
LIBCLC double fmod(double, double);
LIBCLC float remquo(float, float, int *);
LIBCLC double remquo(double, double, int *);

double __nv_fmod(double x, double y) {
  double room = room_for(x, y);
  return fmod(x * room, y * room) * (room == 1 ? 1 : 4);
}

double __nv_remquo(double x, double y, int *quotient) {
  double room = room_for(x, y);
  return remquo(x * room, y * room, quotient) * (room == 1 ? 1 : 4);
}

float __nv_fmodf(float x, float y) {
  return near_subnormal(x, y) ? (float)fmod((double)x, (double)y) : fmod(x, y);
}

float __nv_remquof(float x, float y, int *quotient) {
  return near_subnormal(x, y) ? (float)remquo((double)x, (double)y, quotient)
                              : remquo(x, y, quotient);
}

double __nv_remainder(double x, double y) { return __nv_remquo(x, y, &(int){0}); }
float __nv_remainderf(float x, float y) { return __nv_remquof(x, y, &(int){0}); }
