/* The __nv_* functions behind the device's <math.h>, in both precisions. They are LLVM's own
 * operations where PTX has an instruction, libclc's (OpenCL's library) where it has the function,
 * and otherwise built from those. All of it becomes PTX that runs, and is timed, like any other. */
#include <stdint.h>

#include "libdevice.h"

/* Overloading gives these the names that libclc exports. */
#define LIBCLC __attribute__((overloadable))

/* Defines X in single precision, whose names end in f, and in double. */
#define BOTH(X, name) X(name, float, f) X(name, double, )

#define UNARY(name, T, f) \
  LIBCLC T name(T);       \
  T __nv_##name##f(T x) { return name(x); }
#define BINARY(name, T, f) \
  LIBCLC T name(T, T);     \
  T __nv_##name##f(T x, T y) { return name(x, y); }
#define BUILTIN_UNARY(name, T, f) \
  T __nv_##name##f(T x) { return __builtin_##name##f(x); }
#define BUILTIN_BINARY(name, T, f) \
  T __nv_##name##f(T x, T y) { return __builtin_##name##f(x, y); }

/* clang-format off */
BOTH(UNARY, sin)    BOTH(UNARY, cos)    BOTH(UNARY, tan)    BOTH(UNARY, sinpi)  BOTH(UNARY, cospi)
BOTH(UNARY, asin)   BOTH(UNARY, acos)   BOTH(UNARY, atan)   BOTH(BINARY, atan2) BOTH(BINARY, hypot)
BOTH(UNARY, sinh)   BOTH(UNARY, cosh)   BOTH(UNARY, tanh)
BOTH(UNARY, asinh)  BOTH(UNARY, acosh)  BOTH(UNARY, atanh)
BOTH(UNARY, exp10)  BOTH(UNARY, expm1)
BOTH(UNARY, log)    BOTH(UNARY, log2)   BOTH(UNARY, log10)  BOTH(UNARY, log1p)  BOTH(UNARY, logb)
BOTH(UNARY, erf)    BOTH(UNARY, lgamma) BOTH(UNARY, cbrt)
BOTH(BINARY, pow)   BOTH(BINARY, fmod)  BOTH(BINARY, fdim)
BOTH(BINARY, remainder)                 BOTH(BINARY, nextafter)
BOTH(BUILTIN_UNARY, ceil)   BOTH(BUILTIN_UNARY, floor)  BOTH(BUILTIN_UNARY, trunc)
BOTH(BUILTIN_UNARY, round)  BOTH(BUILTIN_UNARY, rint)   BOTH(BUILTIN_UNARY, nearbyint)
BOTH(BUILTIN_UNARY, fabs)   BOTH(BUILTIN_BINARY, copysign)
BOTH(BUILTIN_BINARY, fmin)  BOTH(BUILTIN_BINARY, fmax)
UNARY(exp, double, ) UNARY(exp2, double, ) UNARY(erfc, double, )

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

int __nv_finitef(float x) { return __builtin_isfinite(x); }
int __nv_isfinited(double x) { return __builtin_isfinite(x); }
int __nv_isinff(float x) { return __builtin_isinf(x); }
int __nv_isinfd(double x) { return __builtin_isinf(x); }
int __nv_isnanf(float x) { return __builtin_isnan(x); }
int __nv_isnand(double x) { return __builtin_isnan(x); }
int __nv_signbitf(float x) { return __builtin_signbit(x); }
int __nv_signbitd(double x) { return __builtin_signbit(x); }

/* Functions with other signatures, and those that are a line over the ones above. */
#define DERIVED(unused, T, f)                                                              \
  LIBCLC T frexp(T, int *);                                                                \
  LIBCLC T modf(T, T *);                                                                   \
  LIBCLC T remquo(T, T, int *);                                                            \
  LIBCLC int ilogb(T);                                                                     \
  T __nv_frexp##f(T x, int *exponent) { return frexp(x, exponent); }                       \
  T __nv_modf##f(T x, T *whole) { return modf(x, whole); }                                 \
  T __nv_remquo##f(T x, T y, int *quotient) { return remquo(x, y, quotient); }             \
  int __nv_ilogb##f(T x) { return ilogb(x); }                                              \
  T __nv_fma##f(T x, T y, T z) { return __builtin_fma##f(x, y, z); }                       \
  int64_t __nv_llrint##f(T x) { return (int64_t)__nv_rint##f(x); }                         \
  int64_t __nv_llround##f(T x) { return (int64_t)__nv_round##f(x); }                       \
  void __nv_sincos##f(T x, T *sine, T *cosine) { *sine = sin(x), *cosine = cos(x); }       \
  void __nv_sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
  T __nv_rcbrt##f(T x) { return 1 / cbrt(x); }                                             \
  T __nv_rhypot##f(T x, T y) { return 1 / hypot(x, y); }                                   \
  T __nv_norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); }                        \
  T __nv_norm4d##f(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); }         \
  T __nv_rnorm3d##f(T x, T y, T z) { return 1 / __nv_norm3d##f(x, y, z); }                 \
  T __nv_rnorm4d##f(T x, T y, T z, T w) { return 1 / __nv_norm4d##f(x, y, z, w); }         \
  T __nv_norm##f(int count, const T *values) {                                             \
    T length = 0;                                                                          \
    for (int i = 0; i < count; i++) length = hypot(length, values[i]);                     \
    return length;                                                                         \
  }                                                                                        \
  T __nv_rnorm##f(int count, const T *values) { return 1 / __nv_norm##f(count, values); }  \
  T __nv_powi##f(T x, int n) {                                                             \
    T product = 1;                                                                         \
    for (unsigned bits = n < 0 ? -(unsigned)n : (unsigned)n; bits; bits /= 2, x *= x)      \
      if (bits & 1) product *= x;                                                          \
    return n < 0 ? 1 / product : product;                                                  \
  }
BOTH(DERIVED, )

LIBCLC double ldexp(double, int);
double __nv_ldexp(double x, int n) { return ldexp(x, n); }
double __nv_scalbn(double x, int n) { return ldexp(x, n); }

/* libclc's ldexpf flushes subnormal numbers. Every float is a normal double. */
float __nv_ldexpf(float x, int n) { return (float)ldexp((double)x, n); }
float __nv_scalbnf(float x, int n) { return __nv_ldexpf(x, n); }

#define PI 3.14159265358979323846
#define SQRT_2 1.41421356237309504880
#define SQRT_PI 1.77245385090551602730

/* exp(lgamma(x)) is accurate only where the logarithm is small, so x is first brought below 2.
 * Factorials then come out exact. */
static double positive_gamma(double x) {
  if (x > 172) return __builtin_inf();
  double product = x < 1 ? 1 / x : 1;
  if (x < 1) x += 1;
  while (x >= 2) product *= --x;
  return product * exp(lgamma(x));
}

double __nv_tgamma(double x) {
  if (!(x < 0)) return positive_gamma(x);
  return x == __nv_trunc(x) ? __builtin_nan("") : -PI / (x * sinpi(x) * positive_gamma(-x));
}

double __nv_normcdf(double x) { return erfc(-x / SQRT_2) / 2; }

/* exp(x^2) erfc(x). The square is split so that its rounding error is not magnified, and from 25
 * on, where erfc nears underflow, Laplace's continued fraction takes over. */
double __nv_erfcx(double x) {
  if (x < -27) return __builtin_inf();
  if (x < 25) {
    double square = __nvvm_mul_rp_d(x, x);
    return exp(square) * erfc(x) * (1 + __builtin_fma(x, x, -square));
  }
  double fraction = x;
  for (int k = 8; k > 0; k--) fraction = x + k / (2 * fraction);
  return 1 / (SQRT_PI * fraction);
}

/* Solves erf(x) = y for |y| <= 1/2, by Newton's method. */
static double central_inverse(double y) {
  double x = y * (SQRT_PI / 2);
  for (int i = 0; i < 4; i++) x -= (erf(x) - y) * exp(x * x) * (SQRT_PI / 2);
  return x;
}

/* Solves erfc(x) = y for y <= 1/2, by Newton's method on the logarithms, which are near linear. */
static double tail_inverse(double y) {
  if (y == 0) return __builtin_inf();
  double log_y = log(y), x = __nv_sqrt(-log_y);
#pragma nounroll
  for (int i = 0; i < 6; i++) {
    double scaled = __nv_erfcx(x);
    x += (log(scaled) - x * x - log_y) * scaled * (SQRT_PI / 2);
  }
  return x;
}

double __nv_erfinv(double y) {
  double size = __builtin_fabs(y);
  return __builtin_copysign(size <= 0.5 ? central_inverse(size) : tail_inverse(1 - size), y);
}

double __nv_erfcinv(double y) { return y < 0.5 ? tail_inverse(y) : __nv_erfinv(1 - y); }
double __nv_normcdfinv(double p) { return -SQRT_2 * __nv_erfcinv(2 * p); }

#define THROUGH_DOUBLE(name) \
  float __nv_##name##f(float x) { return (float)__nv_##name(x); }
THROUGH_DOUBLE(erfc)
THROUGH_DOUBLE(tgamma)
THROUGH_DOUBLE(normcdf)
THROUGH_DOUBLE(erfcx)
THROUGH_DOUBLE(erfinv)
THROUGH_DOUBLE(erfcinv)
THROUGH_DOUBLE(normcdfinv)
