/* The common floating-point instructions in AVX2: those that round to nearest. */
#ifdef __x86_64__
#include <float.h>
#include <math.h>

#include "csim/exec/simd.h"

#define SIGN 0x80000000U

AVX2_INLINE Words flushed(Words a) { return pick((Words)((a & 0x7f800000) == 0), a & SIGN, a); }

/* A source or a result, in the way that the instruction's .ftz asks. */
AVX2_INLINE Floats in(Words a, const Op *op) { return (Floats)(op->flushes ? flushed(a) : a); }

AVX2_INLINE Words out(Floats a, const Op *op) { return canonical(in((Words)a, op)); }

/* A NaN loses, and of two zeros the negative is the less. */
AVX2_INLINE Floats extreme(Floats a, Floats b, bool wants_least) {
  Words ordinary = (Words)(wants_least ? _mm256_min_ps(a, b) : _mm256_max_ps(a, b));
  Words if_equal = wants_least ? (Words)a | (Words)b : (Words)a & (Words)b;
  Words b_is_nan = (Words)_mm256_cmp_ps(b, b, _CMP_UNORD_Q);
  return (Floats)pick(b_is_nan, (Words)a, pick((Words)(a == b), if_equal, ordinary));
}

AVX2_INLINE Words truncated(Floats a) {
  Words is_number = (Words)_mm256_cmp_ps(a, a, _CMP_ORD_Q);
  return ((Words)_mm256_cvttps_epi32(a) ^ (Words)(a >= 0x1p31F)) & is_number;
}

/* Both halves convert exactly, so their sum is the only rounding. */
AVX2_INLINE Floats from_unsigned(Words a) {
  return _mm256_cvtepi32_ps((__m256i)(a >> 16)) * 0x1p16F +
         _mm256_cvtepi32_ps((__m256i)(a & 0xffff));
}

#define X in(A, op)
#define Y in(B, op)
#define Z in(C, op)

/* Whether .ftz keeps a result that rounds up to the smallest normal depends on digits that are gone
 * by then, so that case is left to the portable path. */
#define MAY_UNDERFLOW(name, expression)                                \
  AVX2 static Step name(Warp *warp, const Op *op, LaneMask lanes) {    \
    Rows r = rows_of(warp, op);                                        \
    Words results[ROW_PARTS];                                          \
    EACH_PART(i) results[i] = out(expression, op);                     \
    if (op->flushes)                                                   \
      EACH_PART(i)                                                     \
        if (part_lanes((results[i] & ~SIGN) == 0x00800000, i) & lanes) \
          return run_lanes(warp, op, lanes);                           \
    EACH_PART(i) put(r.d, i, lanes, results[i]);                       \
    return STEP_NEXT;                                                  \
  }

MAY_UNDERFLOW(multiply, (X)*Y)
MAY_UNDERFLOW(multiply_add, _mm256_fmadd_ps(X, Y, Z))
MAY_UNDERFLOW(divide, X / Y)
ELEMENTWISE(add, put, out(X + Y, op))
ELEMENTWISE(subtract, put, out(X - Y, op))
ELEMENTWISE(reciprocal, put, out(1 / X, op))
ELEMENTWISE(root, put, out(_mm256_sqrt_ps(X), op))
ELEMENTWISE(negate, put, out(-X, op))
ELEMENTWISE(absolute, put, out(in(A & ~SIGN, op), op))
ELEMENTWISE(minimum, put, out(extreme(X, Y, true), op))
ELEMENTWISE(maximum, put, out(extreme(X, Y, false), op))
ELEMENTWISE(copy_sign, put, (A & SIGN) | (B & ~SIGN))
ELEMENTWISE(round_nearest, put, out(_mm256_round_ps(X, _MM_FROUND_TO_NEAREST_INT), op))
ELEMENTWISE(round_in, put, out(_mm256_round_ps(X, _MM_FROUND_TO_ZERO), op))
ELEMENTWISE(round_down, put, out(_mm256_floor_ps(X), op))
ELEMENTWISE(round_up, put, out(_mm256_ceil_ps(X), op))
ELEMENTWISE(to_tf32, put, pick(are_nans((Floats)A), splat(INT32_MAX), A + 0x1000) & ~0x1fffU)
ELEMENTWISE(to_nearest_int, put, truncated(_mm256_round_ps(X, _MM_FROUND_TO_NEAREST_INT)))
ELEMENTWISE(to_int, put, truncated(X))
ELEMENTWISE(from_int, put, (Words)_mm256_cvtepi32_ps((__m256i)A))
ELEMENTWISE(from_word, put, (Words)from_unsigned(A))

/* The .approx functions, which are worked out in double as on the portable path. */
#define BY_LIBRARY(name, expression)                                                          \
  AVX2 static Step name(Warp *warp, const Op *op, LaneMask lanes) {                           \
    Rows r = rows_of(warp, op);                                                               \
    union {                                                                                   \
      Floats part[ROW_PARTS];                                                                 \
      float lane[WARP_LANES];                                                                 \
    } values;                                                                                 \
    EACH_PART(i) values.part[i] = X;                                                          \
    FOR_LANES(l, lanes) {                                                                     \
      double x = values.lane[l];                                                              \
      values.lane[l] = (float)(expression);                                                   \
      if (op->flushes && fabsf(values.lane[l]) == FLT_MIN) return run_lanes(warp, op, lanes); \
    }                                                                                         \
    EACH_PART(i) put(r.d, i, lanes, out(values.part[i], op));                                 \
    return STEP_NEXT;                                                                         \
  }

BY_LIBRARY(reciprocal_root, 1 / sqrt(x))
BY_LIBRARY(sine, sin(x))
BY_LIBRARY(cosine, cos(x))
BY_LIBRARY(logarithm, log2(x))
BY_LIBRARY(power, exp2(x))

/* div.approx differs from div only for huge divisors. */
AVX2 static Step divide_roughly(Warp *warp, const Op *op, LaneMask lanes) {
  Rows r = rows_of(warp, op);
  LaneMask huge = 0;
  EACH_PART(i) huge |= part_lanes((Floats)(B & ~SIGN) > 0x1p126F, i);
  return (huge & lanes ? run_lanes : divide)(warp, op, lanes);
}

AVX2 static Step compare(Warp *warp, const Op *op, LaneMask lanes) {
  Rows r = rows_of(warp, op);
  LaneMask less = 0, equal = 0, greater = 0;
  EACH_PART(i) {
    less |= part_lanes(X < Y, i);
    equal |= part_lanes(X == Y, i);
    greater |= part_lanes(X > Y, i);
  }
  return set_by_relation(warp, op, lanes, less, equal, greater);
}

/* Half h of a part holds its lanes 2h, 2h + 1, 2h + 4 and 2h + 5: the order that costs least. */
AVX2_INLINE __m256d half(Longs a, unsigned h) {
  return (__m256d)(h ? _mm256_unpackhi_ps((__m256)a.low, (__m256)a.high)
                     : _mm256_unpacklo_ps((__m256)a.low, (__m256)a.high));
}

AVX2_INLINE Longs whole(const __m256d halves[2]) {
  return (Longs){(Words)_mm256_shuffle_ps((__m256)halves[0], (__m256)halves[1], 0x88),
                 (Words)_mm256_shuffle_ps((__m256)halves[0], (__m256)halves[1], 0xdd)};
}

/* The same order for 32-bit values. */
AVX2_INLINE __m128 narrow_half(Words a, unsigned h) {
  __m256d sorted = _mm256_permute4x64_pd((__m256d)a, 0xd8);
  return (__m128)(h ? _mm256_extractf128_pd(sorted, 1) : _mm256_castpd256_pd128(sorted));
}

AVX2_INLINE LaneMask lanes_where(const __m256d conditions[2], unsigned i) {
  return part_lanes((Ints)whole(conditions).high, i);
}

#define HALVES(expression) \
  {({                      \
     const unsigned h = 0; \
     expression;           \
   }),                     \
   ({                      \
     const unsigned h = 1; \
     expression;           \
   })}
#define P half(LONG_A, h)
#define Q half(LONG_B, h)
#define R half(LONG_C, h)

/* Which NaN results is intricate, so that case is left to the portable path. */
#define DOUBLEWISE(name, expression)                                                        \
  AVX2 static Step name(Warp *warp, const Op *op, LaneMask lanes) {                         \
    Rows r = rows_of(warp, op);                                                             \
    __m256d results[ROW_PARTS][2];                                                          \
    LaneMask nans = 0;                                                                      \
    EACH_PART(i) {                                                                          \
      for (unsigned h = 0; h < 2; h++) results[i][h] = (expression);                        \
      __m256d is_nan[] = HALVES(_mm256_cmp_pd(results[i][h], results[i][h], _CMP_UNORD_Q)); \
      nans |= lanes_where(is_nan, i);                                                       \
    }                                                                                       \
    if (nans & lanes) return run_lanes(warp, op, lanes);                                    \
    EACH_PART(i) put_long(r.d, i, lanes, whole(results[i]));                                \
    return STEP_NEXT;                                                                       \
  }

DOUBLEWISE(add_64, P + Q)
DOUBLEWISE(subtract_64, P - Q)
DOUBLEWISE(multiply_64, (P)*Q)
DOUBLEWISE(multiply_add_64, _mm256_fmadd_pd(P, Q, R))
DOUBLEWISE(divide_64, P / Q)
DOUBLEWISE(reciprocal_64, 1 / P)
DOUBLEWISE(root_64, _mm256_sqrt_pd(P))
DOUBLEWISE(negate_64, -P)
DOUBLEWISE(absolute_64, _mm256_andnot_pd(_mm256_set1_pd(-0.0), P))
DOUBLEWISE(from_single, _mm256_cvtps_pd(narrow_half(A, h)))
DOUBLEWISE(from_int_64, _mm256_cvtepi32_pd((__m128i)narrow_half(A, h)))

/* The host narrows a NaN just as the GPU does. */
AVX2_INLINE Words narrowed(Longs a) {
  __m256 both = _mm256_set_m128(_mm256_cvtpd_ps(half(a, 1)), _mm256_cvtpd_ps(half(a, 0)));
  return (Words)_mm256_permute4x64_pd((__m256d)both, 0xd8);
}

ELEMENTWISE(to_single, put, narrowed(LONG_A))

AVX2 static Step compare_64(Warp *warp, const Op *op, LaneMask lanes) {
  Rows r = rows_of(warp, op);
  LaneMask less = 0, equal = 0, greater = 0;
  EACH_PART(i) {
    less |= lanes_where((__m256d[])HALVES((__m256d)(P < Q)), i);
    equal |= lanes_where((__m256d[])HALVES((__m256d)(P == Q)), i);
    greater |= lanes_where((__m256d[])HALVES((__m256d)(P > Q)), i);
  }
  return set_by_relation(warp, op, lanes, less, equal, greater);
}

static Handler *convert_handler(const Op *op, PtxModifier rounding) {
  static const struct {
    PtxType to, from;
    PtxModifier rounding;
    Handler *run;
  } forms[] = {
      {PTX_F32, PTX_S32, PTX_MOD_RN, from_int},    {PTX_F32, PTX_U32, PTX_MOD_RN, from_word},
      {PTX_S32, PTX_F32, PTX_MOD_RZI, to_int},     {PTX_F32, PTX_F32, PTX_MOD_RNI, round_nearest},
      {PTX_F32, PTX_F32, PTX_MOD_RZI, round_in},   {PTX_F32, PTX_F32, PTX_MOD_RMI, round_down},
      {PTX_F32, PTX_F32, PTX_MOD_RPI, round_up},   {PTX_S32, PTX_F32, PTX_MOD_RNI, to_nearest_int},
      {PTX_TF32, PTX_F32, PTX_MOD_RNA, to_tf32},   {PTX_F64, PTX_F32, PTX_NO_MODIFIER, from_single},
      {PTX_F64, PTX_S32, PTX_MOD_RN, from_int_64}, {PTX_F32, PTX_F64, PTX_MOD_RN, to_single}};
  if ((op->result[0].form == FORM_64) != (op->bytes == 8) || op_has(op, PTX_MOD_SATFINITE))
    return NULL;
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
    if (forms[i].to == op->type && forms[i].from == op->from && forms[i].rounding == rounding)
      return forms[i].run;
  return NULL;
}

Handler *vector_floating(const Op *op) {
  static Handler *const by_width[PTX_OPCODE_COUNT][2] = {
      [PTX_OP_ADD] = {add, add_64},
      [PTX_OP_SUB] = {subtract, subtract_64},
      [PTX_OP_MUL] = {multiply, multiply_64},
      [PTX_OP_MAD] = {multiply_add, multiply_add_64},
      [PTX_OP_FMA] = {multiply_add, multiply_add_64},
      [PTX_OP_DIV] = {divide, divide_64},
      [PTX_OP_RCP] = {reciprocal, reciprocal_64},
      [PTX_OP_SQRT] = {root, root_64},
      [PTX_OP_RSQRT] = {reciprocal_root, NULL},
      [PTX_OP_SIN] = {sine, NULL},
      [PTX_OP_COS] = {cosine, NULL},
      [PTX_OP_LG2] = {logarithm, NULL},
      [PTX_OP_EX2] = {power, NULL},
      [PTX_OP_NEG] = {negate, negate_64},
      [PTX_OP_ABS] = {absolute, absolute_64},
      [PTX_OP_MIN] = {minimum, NULL},
      [PTX_OP_MAX] = {maximum, NULL},
      [PTX_OP_COPYSIGN] = {copy_sign, NULL},
      [PTX_OP_SETP] = {compare, compare_64}};
  const PtxInstruction *instruction = op->instruction;
  PtxModifier rounding = ptx_modifier_among(instruction, PTX_MOD_RN, PTX_MOD_RPI);
  if (op_has(op, PTX_MOD_SAT) || ptx_modifier_among(instruction, PTX_MOD_RELU, PTX_MOD_KEEP_NAN) ||
      (op->flushes && (op->type == PTX_F64 || op->from == PTX_F64)))
    return NULL;
  if (instruction->opcode == PTX_OP_CVT) return convert_handler(op, rounding);
  if ((op->type != PTX_F32 && op->type != PTX_F64) || (rounding && rounding != PTX_MOD_RN))
    return NULL;
  if (instruction->opcode == PTX_OP_DIV && op_has(op, PTX_MOD_APPROX)) return divide_roughly;
  return by_width[instruction->opcode][op->type == PTX_F64];
}
#endif
