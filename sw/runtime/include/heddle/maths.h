/* What CUDA adds to <math.h> on both sides: min and max, and the functions that glibc lacks. */
#pragma once

/* clang declares these for the device alone. */
static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
static inline unsigned umax(unsigned a, unsigned b) { return a > b ? a : b; }
static inline double rsqrt(double x) { return 1 / sqrt(x); }
static inline double rcbrt(double x) { return 1 / cbrt(x); }
static inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
static inline float rsqrtf(float x) { return (float)rsqrt(x); }
static inline float rcbrtf(float x) { return (float)rcbrt(x); }
static inline float normcdff(float x) { return (float)normcdf(x); }

/* With mixed signs, both operands are taken as unsigned. */
#define HEDDLE_MIN_MAX(T, A, B)                                     \
  HEDDLE_BOTH T min(A a, B b) { return (T)a < (T)b ? (T)a : (T)b; } \
  HEDDLE_BOTH T max(A a, B b) { return (T)a > (T)b ? (T)a : (T)b; }
#define HEDDLE_UNSIGNED_MIN_MAX(T)                   \
  HEDDLE_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  HEDDLE_MIN_MAX(unsigned T, unsigned T, T)          \
  HEDDLE_MIN_MAX(unsigned T, T, unsigned T)
HEDDLE_MIN_MAX(long, long, long)
HEDDLE_MIN_MAX(long long, long long, long long)
HEDDLE_UNSIGNED_MIN_MAX(int)
HEDDLE_UNSIGNED_MIN_MAX(long)
HEDDLE_UNSIGNED_MIN_MAX(long long)
#undef HEDDLE_UNSIGNED_MIN_MAX
#undef HEDDLE_MIN_MAX

HEDDLE_BOTH float min(float a, float b) { return fminf(a, b); }
HEDDLE_BOTH float max(float a, float b) { return fmaxf(a, b); }
HEDDLE_BOTH double min(double a, double b) { return fmin(a, b); }
HEDDLE_BOTH double max(double a, double b) { return fmax(a, b); }
HEDDLE_BOTH double min(float a, double b) { return fmin((double)a, b); }
HEDDLE_BOTH double max(float a, double b) { return fmax((double)a, b); }
HEDDLE_BOTH double min(double a, float b) { return fmin(a, (double)b); }
HEDDLE_BOTH double max(double a, float b) { return fmax(a, (double)b); }

HEDDLE_DEVICE double scalbln(double x, long n) {
  return scalbn(x, (int)max(min(n, 9999L), -9999L));
}
HEDDLE_DEVICE float scalblnf(float x, long n) { return (float)scalbln((double)x, n); }

/* Single-precision overloads of the double-precision names, which clang leaves to the SDK. */
#define HEDDLE_1(name) \
  HEDDLE_DEVICE float name(float x) { return name##f(x); }
#define HEDDLE_2(name) \
  HEDDLE_DEVICE float name(float x, float y) { return name##f(x, y); }
/* clang-format off */
HEDDLE_1(acosh) HEDDLE_1(asinh) HEDDLE_1(atanh) HEDDLE_1(cbrt) HEDDLE_1(erf)
HEDDLE_1(erfc) HEDDLE_1(erfcinv) HEDDLE_1(erfcx) HEDDLE_1(erfinv) HEDDLE_1(exp2)
HEDDLE_1(expm1) HEDDLE_1(lgamma) HEDDLE_1(log1p) HEDDLE_1(log2) HEDDLE_1(logb)
HEDDLE_1(nearbyint) HEDDLE_1(normcdfinv) HEDDLE_1(rint) HEDDLE_1(round) HEDDLE_1(sinpi)
HEDDLE_1(cospi) HEDDLE_1(tgamma) HEDDLE_1(trunc)
HEDDLE_2(copysign) HEDDLE_2(fdim) HEDDLE_2(fmax) HEDDLE_2(fmin)
HEDDLE_2(hypot) HEDDLE_2(pow) HEDDLE_2(nextafter) HEDDLE_2(remainder)
#undef HEDDLE_1
#undef HEDDLE_2

HEDDLE_DEVICE int ilogb(float x) { return ilogbf(x); }
/* clang-format on */
HEDDLE_DEVICE long lrint(float x) { return lrintf(x); }
HEDDLE_DEVICE long lround(float x) { return lroundf(x); }
HEDDLE_DEVICE long long llrint(float x) { return llrintf(x); }
HEDDLE_DEVICE long long llround(float x) { return llroundf(x); }
HEDDLE_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
HEDDLE_DEVICE float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
HEDDLE_DEVICE float scalbn(float x, int n) { return scalbnf(x, n); }
HEDDLE_DEVICE float scalbln(float x, long n) { return scalblnf(x, n); }
HEDDLE_DEVICE void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
HEDDLE_DEVICE double nan(const char *) { return __longlong_as_double(0xfff8000000000000); }
HEDDLE_DEVICE float nanf(const char *) { return __int_as_float(0x7fffffff); }

HEDDLE_BOTH float rsqrt(float x) { return rsqrtf(x); }
HEDDLE_BOTH float rcbrt(float x) { return rcbrtf(x); }
HEDDLE_BOTH float normcdf(float x) { return normcdff(x); }
HEDDLE_BOTH float exp10(float x) { return exp10f(x); }
HEDDLE_BOTH void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
