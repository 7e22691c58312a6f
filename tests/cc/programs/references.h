// In long double, the functions that CUDA has and the host's <math.h> lacks or defines otherwise.
#pragma once
#include <limits.h>
#include <math.h>

// -0 is less than 0, and a NaN is passed over.
static long double least(long double x, long double y) {
  return isnan(x) ? y : isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static long long saturated(long double x) {
  return x >= 0x1p63L ? LLONG_MAX : x >= -0x1p63L ? (long long)x : LLONG_MIN;
}

static long double sine_pi(long double x) {
  long double whole = rintl(x), sine = sinl(M_PIl * (x - whole));
  return x == whole && !isinf(x) ? copysignl(0, x) : fmodl(whole, 2) ? -sine : sine;
}

static long double cosine_pi(long double x) { return 0 + sine_pi(0.5L - fabsl(remainderl(x, 2))); }

// The second term undoes the rounding of x / sqrt(2), which the tail magnifies.
static long double normal(long double x) {
  const long double high = 0xb504f333f9de6484p-64L, low = 0x597d89b3754abe9fp-128L;
  long double scaled = -x * high, lost = fmal(-x, high, -scaled) - x * low;
  return erfcl(scaled) / 2 - (isinf(x) ? 0 : lost * expl(-scaled * scaled) / sqrtl(M_PIl));
}

static long double scaled_erfc(long double x) {
  long double square = x * x, sum = 1, term = 1;
  if (x < -100) return INFINITY;
  if (x < 100) return expl(square) * erfcl(x) * (1 + fmal(x, x, -square));
  for (int k = 1; k < 8; k++) sum += term *= (0.5L - k) / square;
  return sum / (x * sqrtl(M_PIl));
}

// The x in [low, high] at which `is_past` starts to hold.
template <class Test>
static long double bisect(long double low, long double high, Test is_past) {
  for (int i = 0; i < 68; i++) (is_past((low + high) / 2) ? high : low) = (low + high) / 2;
  return low;
}

static long double inverse_erfc(long double y);

static long double inverse_erf(long double y) {
  long double size = fabsl(y);
  if (!(size <= 0.5L)) return copysignl(inverse_erfc(1 - size), y);
  return copysignl(bisect(size / 2, size, [=](long double x) { return erfl(x) >= size; }), y);
}

static long double inverse_erfc(long double y) {
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  if (y >= 0.5L) return inverse_erf(1 - y);
  return bisect(0, 32, [=](long double x) { return erfcl(x) <= y; });
}
