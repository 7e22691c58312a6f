#include "csim/exec/real.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

typedef struct {
  int exponent_bits, fraction_bits;
  double smallest_normal, largest;
} Format;

static const Format formats[PTX_TYPE_COUNT] = {
    [PTX_E4M3X2] = {4, 3, 0x1p-6, 448},
    [PTX_E5M2X2] = {5, 2, 0x1p-14, 57344},
    [PTX_F16] = {5, 10, 0x1p-14, 65504},
    [PTX_BF16] = {8, 7, 0x1p-126, 0x1.fep127},
    [PTX_TF32] = {8, 10, 0x1p-126, 0x1.ffcp127},
    [PTX_F32] = {8, 23, 0x1p-126, 0x1.fffffep127},
    [PTX_F64] = {11, 52, 0x1p-1022, 0x1.fffffffffffffp1023},
};

/* A tf32 fills the top of its word. */
enum { TF32_SHIFT = 13 };

static int bias_of(const Format *format) { return (1 << (format->exponent_bits - 1)) - 1; }

static uint64_t sign_of(const Format *format) {
  return UINT64_C(1) << (format->exponent_bits + format->fraction_bits);
}

static uint64_t infinity_of(const Format *format) {
  return sign_of(format) - (UINT64_C(1) << format->fraction_bits);
}

static double decode_small(const Format *format, uint64_t bits) {
  uint64_t magnitude = bits & (sign_of(format) - 1), one = UINT64_C(1) << format->fraction_bits;
  int exponent = (int)(magnitude >> format->fraction_bits);
  uint64_t significand = exponent ? one | (magnitude & (one - 1)) : magnitude;
  double value = ldexp((double)significand,
                       (exponent ? exponent : 1) - bias_of(format) - format->fraction_bits);
  if (value > format->largest) value = magnitude == infinity_of(format) ? INFINITY : NAN;
  return bits & sign_of(format) ? -value : value;
}

static bool overflows_to_infinity(double value) {
  int mode = fegetround();
  return isinf(value) || mode == FE_TONEAREST || mode == (value < 0 ? FE_DOWNWARD : FE_UPWARD);
}

static uint64_t encode_small(const Format *format, double value) {
  if (isnan(value)) return sign_of(format) - 1;
  uint64_t sign = signbit(value) ? sign_of(format) : 0, infinity = infinity_of(format);
  if (isinf(value)) return sign | infinity;
  int exponent = ilogb(fmax(fabs(value), format->smallest_normal));
  double significand = fabs(nearbyint(ldexp(value, format->fraction_bits - exponent)));
  if (ldexp(significand, exponent - format->fraction_bits) > format->largest)
    return sign | (overflows_to_infinity(value) ? infinity : infinity - 1);
  /* The significand's leading one, or its carry, adds itself to the exponent. */
  uint64_t field = (uint64_t)(exponent + bias_of(format) - 1) << format->fraction_bits;
  return sign | (field + (uint64_t)significand);
}

double real_decode(PtxType type, uint64_t bits) {
  if (type == PTX_F32) return float_of((uint32_t)bits);
  if (type == PTX_F64) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  return decode_small(&formats[type], type == PTX_TF32 ? bits >> TF32_SHIFT : bits);
}

uint64_t real_encode(PtxType type, double value) {
  if (type == PTX_F32) return float_bits(value);
  if (type == PTX_F64) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
  }
  return encode_small(&formats[type], value) << (type == PTX_TF32 ? TF32_SHIFT : 0);
}

double real_flush(PtxType type, double value) {
  return fabs(value) < formats[type].smallest_normal ? copysign(0, value) : value;
}

double real_flush_result(PtxType type, double value) {
  double smallest = formats[type].smallest_normal;
  if (!(fabs(value) < smallest)) return value;
  double doubled = real_decode(type, real_encode(type, 2 * value));
  return copysign(fabs(doubled) < 2 * smallest ? 0 : smallest, value);
}

uint64_t real_convert_nan(PtxType to, PtxType from, uint64_t bits) {
  const Format *source = &formats[from], *target = &formats[to];
  uint64_t fraction = bits << (64 - source->fraction_bits) | UINT64_C(1) << 63;
  return (bits & sign_of(source) ? sign_of(target) : 0) | infinity_of(target) |
         fraction >> (64 - target->fraction_bits);
}

double real_smallest_normal(PtxType type) { return formats[type].smallest_normal; }
double real_largest(PtxType type) { return formats[type].largest; }
