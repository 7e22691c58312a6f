/* A row as four AVX2 vectors. Private to the vector path of csim/exec, and to x86-64. */
#pragma once

#include <immintrin.h>
#include <string.h>

#include "csim/exec/handlers.h"

#define AVX2 __attribute__((target("avx2,fma,f16c")))
#define AVX2_INLINE AVX2 static inline __attribute__((always_inline))

typedef uint32_t Words __attribute__((vector_size(32)));
typedef int32_t Ints __attribute__((vector_size(32)));
typedef float Floats __attribute__((vector_size(32)));

enum { PART_LANES = 8, ROW_PARTS = WARP_LANES / PART_LANES };

#define EACH_PART(i) _Pragma("GCC unroll 4") for (unsigned i = 0; i < ROW_PARTS; i++)

/* Eight 64-bit values. */
typedef struct {
  Words low, high;
} Longs;

AVX2_INLINE Words splat(uint32_t word) { return (Words)_mm256_set1_epi32((int)word); }

AVX2_INLINE Words lane_numbers(unsigned i) {
  return (Words){0, 1, 2, 3, 4, 5, 6, 7} + PART_LANES * i;
}

/* A condition is held in each word's top bit. These go between conditions and lane masks. */
AVX2_INLINE Words part_condition(LaneMask lanes, unsigned i) {
  return splat(lanes) << (31 - lane_numbers(i));
}

AVX2_INLINE LaneMask part_lanes(Ints condition, unsigned i) {
  return (LaneMask)_mm256_movemask_ps((__m256)condition) << PART_LANES * i;
}

AVX2_INLINE Words pick(Words condition, Words if_true, Words if_false) {
  return (Words)_mm256_blendv_ps((__m256)if_false, (__m256)if_true, (__m256)condition);
}

AVX2_INLINE Words get(const Row *row, unsigned i) { return ((const Words *)row->lane)[i]; }

/* True only where the compiler can tell, so that it costs no test. */
AVX2_INLINE bool is_whole_warp(LaneMask lanes) {
  return __builtin_constant_p(lanes) && lanes == ALL_LANES;
}

AVX2_INLINE void put(Row *row, unsigned i, LaneMask lanes, Words value) {
  ((Words *)row->lane)[i] =
      is_whole_warp(lanes) ? value : pick(part_condition(lanes, i), value, get(row, i));
}

AVX2_INLINE Longs get_long(const Row *row, unsigned i) {
  return (Longs){get(row, i), get(row + 1, i)};
}

AVX2_INLINE void put_long(Row *row, unsigned i, LaneMask lanes, Longs value) {
  put(row, i, lanes, value.low);
  put(row + 1, i, lanes, value.high);
}

AVX2_INLINE Longs add_long(Longs a, Longs b) {
  Words low = a.low + b.low;
  return (Longs){low, a.high + b.high - (Words)(low < a.low)};
}

AVX2_INLINE Words sign_of(Words a) { return (Words)((Ints)a >> 31); }

/* Extends the low bytes of each word. */
AVX2_INLINE Words extend(Words a, unsigned bytes, bool is_signed) {
  unsigned unused = 32 - 8 * bytes;
  return is_signed ? (Words)((Ints)(a << unused) >> unused) : a << unused >> unused;
}

AVX2_INLINE Words least(Words a, Words b) {
  return (Words)_mm256_min_epu32((__m256i)a, (__m256i)b);
}
AVX2_INLINE Words most(Words a, Words b) { return (Words)_mm256_max_epu32((__m256i)a, (__m256i)b); }

AVX2_INLINE bool any(Words a) { return !_mm256_testz_si256((__m256i)a, (__m256i)a); }

AVX2_INLINE uint32_t word_at(const uint8_t *at) {
  uint32_t word;
  memcpy(&word, at, sizeof word);
  return word;
}

/* Neighbouring lanes mostly read neighbouring words, which one load and a permutation fetch. For
 * the rest, eight loads are faster than a gather instruction on many processors. It may read
 * READ_PAST bytes more. */
AVX2_INLINE Words gather(const uint8_t *at, const Words *distance) {
  const uint32_t *d = (const uint32_t *)distance;
  Words ahead = *distance - d[0];
  if (!any(ahead & ~28U))
    return (Words)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)(at + d[0])),
                                              (__m256i)(ahead >> 2));
  return (Words){word_at(at + d[0]), word_at(at + d[1]), word_at(at + d[2]), word_at(at + d[3]),
                 word_at(at + d[4]), word_at(at + d[5]), word_at(at + d[6]), word_at(at + d[7])};
}

AVX2_INLINE Words are_nans(Floats a) { return (Words)_mm256_cmp_ps(a, a, _CMP_UNORD_Q); }

/* A float's bits, with the GPU's one NaN. */
AVX2_INLINE Words canonical(Floats a) { return pick(are_nans(a), splat(INT32_MAX), (Words)a); }

/* The lower or the upper of each word's two halves. */
AVX2_INLINE Floats half_of_pairs(Words pairs, bool upper) {
  const __m256i order = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
  __m256i apart = _mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)pairs, order), 0xd8);
  return _mm256_cvtph_ps(upper ? _mm256_extracti128_si256(apart, 1)
                               : _mm256_castsi256_si128(apart));
}

AVX2_INLINE Words to_halves(Floats a) {
  return (Words)_mm256_cvtepu16_epi32(
      _mm256_cvtps_ph((__m256)canonical(a), _MM_FROUND_TO_NEAREST_INT));
}

/* The rows of an instruction. Those that a handler does not use cost nothing. */
typedef struct {
  Row *d;
  const Row *a, *b, *c;
} Rows;

static inline Rows rows_of(const Warp *warp, const Op *op) {
  return (Rows){warp->banks[BANK_REGISTERS] + op->result[0].index, row_of(warp, op->source[0]),
                row_of(warp, op->source[1]), row_of(warp, op->source[2])};
}

/* Defines a handler whose result is an expression in the rows `r` and the part `i`. */
#define ELEMENTWISE(name, store, expression)                        \
  AVX2 static Step name(Warp *warp, const Op *op, LaneMask lanes) { \
    Rows r = rows_of(warp, op);                                     \
    if (lanes == ALL_LANES)                                         \
      EACH_PART(i) store(r.d, i, ALL_LANES, expression);            \
    else                                                            \
      EACH_PART(i) store(r.d, i, lanes, expression);                \
    return STEP_NEXT;                                               \
  }

/* The sources, in such an expression. */
#define A get(r.a, i)
#define B get(r.b, i)
#define C get(r.c, i)
#define LONG_A get_long(r.a, i)
#define LONG_B get_long(r.b, i)
#define LONG_C get_long(r.c, i)

/* Finishes a setp, from the lanes in which each outcome arose. */
static inline Step set_by_relation(const Warp *warp, const Op *op, LaneMask lanes, LaneMask less,
                                   LaneMask equal, LaneMask greater) {
  LaneMask holds = (op->relation & IS_LESS ? less : 0) | (op->relation & IS_EQUAL ? equal : 0) |
                   (op->relation & IS_GREATER ? greater : 0) |
                   (op->relation & IS_UNORDERED ? ~(less | equal | greater) : 0);
  predicate_set(warp, op->result[0], lanes, holds);
  return STEP_NEXT;
}

Handler *vector_integer(const Op *op);
Handler *vector_floating(const Op *op);
Handler *vector_narrow(const Op *op);
