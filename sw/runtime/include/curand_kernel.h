/* A stand-in for cuRAND inside kernels. Every pseudorandom state is Philox4x32-10, from "Parallel
 * random numbers: as easy as 1, 2, 3", doi:10.1145/2063384.2063405. Its numbers are not NVIDIA's.
 */
#pragma once

#include <math.h>

#include "cuda_runtime.h"
#include "curand.h"

#define HEDDLE_RANDOM static inline __host__ __device__

namespace __heddle {
struct Philox {
  unsigned long long key, subsequence, position;
  uint4 words; /* the four that `position` is among */
};

HEDDLE_RANDOM void refill(Philox *state) {
  unsigned long long low = state->position / 4, high = state->subsequence;
  uint4 x = {(unsigned)low, (unsigned)(low >> 32), (unsigned)high, (unsigned)(high >> 32)};
  uint2 key = {(unsigned)state->key, (unsigned)(state->key >> 32)};
  for (int round = 0; round < 10; round++, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
    unsigned long long a = 0xd2511f53ULL * x.x, b = 0xcd9e8d57ULL * x.z;
    x = make_uint4((unsigned)(b >> 32) ^ x.y ^ key.x, (unsigned)b,
                   (unsigned)(a >> 32) ^ x.w ^ key.y, (unsigned)a);
  }
  state->words = x;
}
}  // namespace __heddle

#define HEDDLE_STATE(name)           \
  struct name : __heddle::Philox {}; \
  typedef name name##_t;
HEDDLE_STATE(curandStateXORWOW)
HEDDLE_STATE(curandStateMRG32k3a)
HEDDLE_STATE(curandStatePhilox4_32_10)
#undef HEDDLE_STATE
typedef curandStateXORWOW curandState, curandState_t;

HEDDLE_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, __heddle::Philox *state) {
  state->key = seed, state->subsequence = subsequence, state->position = offset;
  __heddle::refill(state);
}

HEDDLE_RANDOM void skipahead(unsigned long long count, __heddle::Philox *state) {
  curand_init(state->key, state->subsequence, state->position + count, state);
}

HEDDLE_RANDOM void skipahead_sequence(unsigned long long count, __heddle::Philox *state) {
  curand_init(state->key, state->subsequence + count, state->position, state);
}

HEDDLE_RANDOM unsigned curand(__heddle::Philox *state) {
  const uint4 words = state->words;
  unsigned i = state->position++ % 4;
  if (i == 3) __heddle::refill(state);
  return i == 0 ? words.x : i == 1 ? words.y : i == 2 ? words.z : words.w;
}

/* Above 0, and up to 1. */
HEDDLE_RANDOM float curand_uniform(__heddle::Philox *state) {
  return (float)(curand(state) / 256 + 1) / 16777216.0f;
}

HEDDLE_RANDOM double curand_uniform_double(__heddle::Philox *state) {
  unsigned long long high = curand(state), bits = high << 32 | curand(state);
  return (double)(bits / 2048 + 1) / 9007199254740992.0;
}

/* By Box and Muller's method. A single number takes as many draws as a pair. */
#define HEDDLE_NORMAL(suffix, T, f)                                                         \
  HEDDLE_RANDOM T##2 curand_normal2##suffix(__heddle::Philox *state) {                      \
    T radius = sqrt##f(-2 * log##f(curand_uniform##suffix(state)));                         \
    T angle = (T)(2 * M_PI) * curand_uniform##suffix(state);                                \
    return make_##T##2(radius * cos##f(angle), radius * sin##f(angle));                     \
  }                                                                                         \
  HEDDLE_RANDOM T curand_normal##suffix(__heddle::Philox *state) {                          \
    return curand_normal2##suffix(state).x;                                                 \
  }                                                                                         \
  HEDDLE_RANDOM T curand_log_normal##suffix(__heddle::Philox *state, T mean, T deviation) { \
    return exp##f(mean + deviation * curand_normal##suffix(state));                         \
  }
HEDDLE_NORMAL(, float, f)
HEDDLE_NORMAL(_double, double, )
#undef HEDDLE_NORMAL

#define HEDDLE_FOUR(name, T, one)                              \
  HEDDLE_RANDOM T name(__heddle::Philox *state) {              \
    T four = {one(state), one(state), one(state), one(state)}; \
    return four;                                               \
  }
HEDDLE_FOUR(curand4, uint4, curand)
HEDDLE_FOUR(curand_uniform4, float4, curand_uniform)
HEDDLE_FOUR(curand_normal4, float4, curand_normal)
#undef HEDDLE_FOUR

/* One dimension of Sobol's sequence, in the order of the Gray code. */
namespace __heddle {
template <class Bits>
struct Sobol {
  Bits position, directions[8 * sizeof(Bits)];
};

template <class Bits>
HEDDLE_RANDOM Bits sobol_point(const Bits *directions, Bits position) {
  Bits point = 0;
  for (Bits gray = position ^ position >> 1; gray; gray &= gray - 1)
    point ^= directions[__builtin_ctzll(gray)];
  return point;
}

/* The middle of the point's cell, which is above 0. */
template <class Real, class Bits>
HEDDLE_RANDOM Real unit_of(Bits point) {
  return ((Real)point + (Real)0.5) / ((Real)((Bits)1 << (8 * sizeof point - 1)) * 2);
}
}  // namespace __heddle

typedef __heddle::Sobol<unsigned> curandStateSobol32, curandStateSobol32_t;
typedef __heddle::Sobol<unsigned long long> curandStateSobol64, curandStateSobol64_t;

template <class Bits>
HEDDLE_RANDOM void curand_init(const Bits *directions, unsigned long long offset,
                               __heddle::Sobol<Bits> *state) {
  state->position = (Bits)offset;
  for (unsigned i = 0; i < 8 * sizeof(Bits); i++) state->directions[i] = directions[i];
}

template <class Bits>
HEDDLE_RANDOM void skipahead(unsigned long long count, __heddle::Sobol<Bits> *state) {
  state->position += (Bits)count;
}

template <class Bits>
HEDDLE_RANDOM Bits curand(__heddle::Sobol<Bits> *state) {
  return __heddle::sobol_point(state->directions, state->position++);
}

template <class Bits>
HEDDLE_RANDOM float curand_uniform(__heddle::Sobol<Bits> *state) {
  return __heddle::unit_of<float>(curand(state));
}

template <class Bits>
HEDDLE_RANDOM double curand_uniform_double(__heddle::Sobol<Bits> *state) {
  return __heddle::unit_of<double>(curand(state));
}
#undef HEDDLE_RANDOM
