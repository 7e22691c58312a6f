/* The floating-point formats of PTX, to and from the host's double. Private to csim/exec. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "csim/ptx/isa.h"

/* `type` is a scalar format; E4M3X2 and E5M2X2 stand for one of their bytes. */
double real_decode(PtxType type, uint64_t bits);

/* Rounds in the host's current mode. Except in f64, every NaN becomes the canonical one. */
uint64_t real_encode(PtxType type, double value);

/* The same two for f32. */
static inline float float_of(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint32_t float_bits(double value) {
  uint32_t bits;
  memcpy(&bits, &(float){(float)value}, sizeof bits);
  return isnan(value) ? INT32_MAX : bits;
}

/* Turns what would be subnormal in `type` into a zero of the same sign. */
double real_flush(PtxType type, double value);

/* The same for a result that is yet to be rounded. As on hardware, it is flushed if it would be too
 * small even after rounding to the full number of digits. */
double real_flush_result(PtxType type, double value);

/* A NaN in another format: quiet, with its sign and as much of its payload as fits. */
uint64_t real_convert_nan(PtxType to, PtxType from, uint64_t bits);

double real_smallest_normal(PtxType type);
double real_largest(PtxType type);
