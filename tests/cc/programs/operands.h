// Operands for tests of device functions: every pair of some special values, then random ones.
#pragma once
#include <cuda_fp16.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include <limits>

enum { SPECIALS = 56, PAIRS = SPECIALS * SPECIALS, CASES = PAIRS + 960 };

template <class T>
struct Triple {
  T first, second, third;
};

struct Operands {
  Triple<float> singles;
  Triple<double> doubles;
  Triple<uint16_t> halves;
  Triple<uint32_t> words;
  Triple<int64_t> longs;
  int power;
};

// Each list below has the sizes; odd indexes are their negatives.
template <class T>
static T special_real(int index) {
  typedef std::numeric_limits<T> Limits;
  const T least = Limits::min(), most = Limits::max(), ulp = Limits::epsilon();
  const T sizes[SPECIALS / 2] = {0,
                                 Limits::denorm_min(),
                                 least / 1000,
                                 least * T(0.75),
                                 least,
                                 least * 3,
                                 T(1e-30),
                                 ulp,
                                 0.25,
                                 T(0.5) - ulp / 4,
                                 0.5,
                                 1 - ulp / 2,
                                 1,
                                 1 + ulp,
                                 1.5,
                                 2,
                                 2.5,
                                 3,
                                 27,
                                 300,
                                 (T)logl(most) + T(0.5),
                                 (T)-logl(least) + 8,
                                 0x1p32,
                                 1 / ulp + 1,
                                 most / 3,
                                 most,
                                 Limits::infinity(),
                                 Limits::quiet_NaN()};
  return index % 2 ? -sizes[index / 2] : sizes[index / 2];
}

static uint16_t special_half(int index) {
  static const uint16_t sizes[SPECIALS / 2] = {
      0,      1,      0x155,  0x3ff,  0x400,  0x1400, 0x3400, 0x37ff, 0x3800, 0x3bff,
      0x3c00, 0x3c01, 0x3e00, 0x4000, 0x4100, 0x4248, 0x498c, 0x57f8, 0x5800, 0x5bfc,
      0x5cb0, 0x6800, 0x77ff, 0x7800, 0x7bff, 0x7c00, 0x7c01, 0x7e00};
  return sizes[index / 2] | index % 2 << 15;
}

static int64_t special_integer(int index) {
  static const uint64_t sizes[SPECIALS / 2] = {0,          1,
                                               2,          31,
                                               32,         127,
                                               128,        150,
                                               255,        277,
                                               1023,       1075,
                                               2049,       2098,
                                               32767,      32768,
                                               65519,      65520,
                                               0x800000,   0x1000001,
                                               0x7f80ff01, 0x7fff8000,
                                               0x80808080, INT_MAX,
                                               1ULL << 31, (1ULL << 53) + 1,
                                               INT64_MAX,  1ULL << 63};
  return index % 2 ? -sizes[index / 2] : sizes[index / 2];
}

static uint64_t random_bits() { return (uint64_t)mrand48() << 32 | (uint32_t)mrand48(); }

// A third have any exponent, and the rest are of the sizes that programs mostly use.
template <class T>
static T random_real(int index) {
  typedef std::numeric_limits<T> Limits;
  int lowest = Limits::min_exponent - Limits::digits, span = Limits::max_exponent - lowest;
  int exponent = index % 3 ? (int)(random_bits() % 12) - 2 : lowest + (int)(random_bits() % span);
  return (T)ldexpl((int64_t)random_bits(), exponent - 63);
}

template <class T, class Special, class Random>
static Triple<T> triple(int index, Special special, Random random) {
  int i = index / SPECIALS, j = index % SPECIALS;
  if (index >= PAIRS) return {(T)random(), (T)random(), (T)random()};
  return {(T)special(i), (T)special(j), (T)special((5 * i + 11 * j + j / 2) % SPECIALS)};
}

static void make_operands(Operands *all, uint64_t seed) {
  srand48(seed);
  for (int i = 0; i < CASES; i++) {
    all[i] = {triple<float>(i, special_real<float>, [&] { return random_real<float>(i); }),
              triple<double>(i, special_real<double>, [&] { return random_real<double>(i); }),
              triple<uint16_t>(i, special_half, random_bits),
              triple<uint32_t>(i, special_integer, random_bits),
              triple<int64_t>(i, special_integer, random_bits)};
    all[i].power = (int)all[i].words.second % (i < PAIRS ? INT_MAX : 300);
  }
}
