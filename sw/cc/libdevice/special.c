/* The gamma function and the relatives of erf, which libclc lacks or gets too roughly. Single
 * precision goes through double. */
#include "libdevice.h"

LIBCLC double erf(double);
LIBCLC double erfc(double);
LIBCLC double exp(double);
LIBCLC double lgamma(double);
LIBCLC double log(double);
LIBCLC double sinpi(double);

#define PI 3.14159265358979323846
#define SQRT_2 1.41421356237309504880
#define SQRT_PI 1.77245385090551602730

/* gamma(x) times `scale`, for x up to 200. exp(lgamma(x)) is accurate only where the logarithm is
 * small, so x is first brought below 2, with each product's rounding error carried along. */
static double positive_gamma(double x, double scale) {
  double product = x < 1 ? scale / x : scale, lost = 0;
  if (x < 1) x += 1;
  while (x >= 2) {
    double next = __nvvm_mul_rz_d(product, --x);
    lost = __builtin_fma(lost, x, __builtin_fma(product, x, -next));
    product = next;
  }
  return (product + lost) * exp(lgamma(x));
}

double __nv_tgamma(double x) {
  if (__builtin_fabs(x) < 0x1p-60) return 1 / x;
  if (x > 172) return INFINITY;
  if (!(x < 0)) return positive_gamma(x, 0x1p-400) * 0x1p400;
  if (x == __builtin_trunc(x)) return __builtin_nan("");
  if (x < -200) return 0 * sinpi(x);
  return -PI / (x * sinpi(x) * positive_gamma(-x, 0x1p-400)) * 0x1p-400;
}

/* The tail magnifies the rounding error of x / sqrt(2), so the slope of erfc undoes it. */
double __nv_normcdf(double x) {
  const double high = 0x1.6a09e667f3bcdp-1, low = -0x1.bdd3413b26456p-55;
  double scaled = __nvvm_mul_rz_d(-x, high), half = erfc(scaled) / 2;
  if (!(x < -1 && x > -40)) return half;
  double lost = __builtin_fma(-x, high, -scaled) - x * low;
  return half - lost * exp(-scaled * scaled) / SQRT_PI;
}

/* exp(x^2) erfc(x). The square is split so that its rounding error is not magnified, and from 25
 * on, where erfc nears underflow, Laplace's continued fraction takes over. */
double __nv_erfcx(double x) {
  if (x < -27) return INFINITY;
  if (x < 25) {
    double square = __nvvm_mul_rp_d(x, x);
    return exp(square) * erfc(x) * (1 + __builtin_fma(x, x, -square));
  }
  double fraction = x;
  for (int k = 8; k > 0; k--) fraction = x + k / (2 * fraction);
  return 1 / SQRT_PI / fraction;
}

/* Solves erf(x) = y for |y| <= 1/2, by Newton's method. */
static double central_inverse(double y) {
  double x = y * (SQRT_PI / 2);
  for (int i = 0; i < 4; i++) x -= (erf(x) - y) * exp(x * x) * (SQRT_PI / 2);
  return x;
}

/* Solves erfc(x) = y for y <= 1/2, by Newton's method on the logarithms, which are near linear. */
static double tail_inverse(double y) {
  if (y == 0) return INFINITY;
  double log_y = log(y), x = __builtin_sqrt(-log_y);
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
double __nv_normcdfinv(double p) { return 0 - SQRT_2 * __nv_erfcinv(2 * p); }

#define THROUGH_DOUBLE(name) \
  float __nv_##name##f(float x) { return (float)__nv_##name(x); }
float __nv_erfcf(float x) { return (float)erfc((double)x); }
THROUGH_DOUBLE(tgamma)
THROUGH_DOUBLE(normcdf)
THROUGH_DOUBLE(erfcx)
THROUGH_DOUBLE(erfinv)
THROUGH_DOUBLE(erfcinv)
THROUGH_DOUBLE(normcdfinv)
