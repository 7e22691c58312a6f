/* The common integer, logic and move instructions in AVX2. */
#ifdef __x86_64__
#include "csim/exec/simd.h"

/* Shifts by 32 or more give zero, or the sign, as in PTX. */
AVX2_INLINE Words left(Words a, Words n) {
  return (Words)_mm256_sllv_epi32((__m256i)a, (__m256i)n);
}
AVX2_INLINE Words right(Words a, Words n) {
  return (Words)_mm256_srlv_epi32((__m256i)a, (__m256i)n);
}
AVX2_INLINE Words right_signed(Words a, Words n) {
  return (Words)_mm256_srav_epi32((__m256i)a, (__m256i)n);
}

AVX2_INLINE Longs left_long(Longs a, Words n) {
  return (Longs){left(a.low, n), left(a.high, n) | right(a.low, 32 - n) | left(a.low, n - 32)};
}

AVX2_INLINE Longs right_long(Longs a, Words n, bool is_signed) {
  Words flip = is_signed ? sign_of(a.high) : splat(0), low = a.low ^ flip, high = a.high ^ flip;
  return (Longs){(right(low, n) | left(high, 32 - n) | right(high, n - 32)) ^ flip,
                 right(high, n) ^ flip};
}

AVX2_INLINE Longs subtract_long(Longs a, Longs b) {
  return (Longs){a.low - b.low, a.high - b.high + (Words)(a.low < b.low)};
}

AVX2_INLINE Longs product(Words a, Words b, bool is_signed) {
  __m256i x = (__m256i)a, y = (__m256i)b, odd_x = _mm256_srli_epi64(x, 32),
          odd_y = _mm256_srli_epi64(y, 32);
  __m256i even = is_signed ? _mm256_mul_epi32(x, y) : _mm256_mul_epu32(x, y);
  __m256i odd = is_signed ? _mm256_mul_epi32(odd_x, odd_y) : _mm256_mul_epu32(odd_x, odd_y);
  return (Longs){(Words)_mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xaa),
                 (Words)_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xaa)};
}

AVX2_INLINE Longs product_long(Longs a, Longs b) {
  Longs result = product(a.low, b.low, false);
  return (Longs){result.low, result.high + a.low * b.high + a.high * b.low};
}

/* A double holds any quotient of 32-bit integers closely enough to truncate it. */
AVX2_INLINE Words quotient(Words a, Words b, bool is_signed) {
  typedef double Doubles __attribute__((vector_size(64)));
  uint32_t flip = is_signed ? 0 : 1U << 31;
  Doubles x = __builtin_convertvector((Ints)(a ^ flip), Doubles) + (double)flip;
  Doubles y = __builtin_convertvector((Ints)(b ^ flip), Doubles) + (double)flip;
  union {
    Doubles all;
    __m256d half[2];
  } q = {x / y};
  Words whole =
      (Words)_mm256_set_m128i(_mm256_cvttpd_epi32(q.half[1]), _mm256_cvttpd_epi32(q.half[0]));
  return pick((Words)(b == 1), a, whole) | (Words)(b == 0);
}

/* Comparing two of these as signed words orders the values that they came from. */
AVX2_INLINE Ints ordered(Words a, const Op *op) {
  return (Ints)(a << (op->bytes < 4 ? 32 - 8 * op->bytes : 0) ^ (op->is_signed ? 0 : 1U << 31));
}

AVX2_INLINE Words is_less(Words a, Words b, const Op *op) {
  return (Words)(ordered(a, op) < ordered(b, op));
}

AVX2_INLINE Words field(Words a, Words start, Words length) {
  return right(a, start & 0xff) & ~left(splat(UINT32_MAX), length & 0xff);
}

AVX2_INLINE Words converted(Words a, const Op *op) {
  Form form = op->source[0].form;
  unsigned bytes = form == FORM_U8 || form == FORM_S8     ? 1
                   : form == FORM_U16 || form == FORM_S16 ? 2
                                                          : 4;
  return extend(extend(a, bytes, form == FORM_S8 || form == FORM_S16),
                op->bytes < 4 ? op->bytes : 4, op->is_signed);
}

AVX2_INLINE Longs widened(Words a, bool is_signed) {
  return (Longs){a, is_signed ? sign_of(a) : splat(0)};
}

/* Selectors whose top bit is set take the byte's sign. */
AVX2_INLINE Words permuted(Words a, Words b, Words selectors) {
  Words result = {0};
  EACH_PART(n) {
    Words selector = selectors >> 4 * n;
    Words top = left(pick(selector << 29, b, a), 24 - 8 * (selector & 3));
    result |= pick(selector << 28, sign_of(top), top) >> 24 << 8 * n;
  }
  return result;
}

AVX2_INLINE Words ones_in(Words a) {
  a -= a >> 1 & 0x55555555;
  a = (a & 0x33333333) + (a >> 2 & 0x33333333);
  return ((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

AVX2_INLINE Words leading_zeros(Words a) {
  for (unsigned span = 1; span < 32; span *= 2) a |= a >> span;
  return ones_in(~a);
}

#define SHORT(a) extend(a, 2, op->is_signed)
#define LOW_24(a) extend(a, 3, op->is_signed)
#define CHOICE part_condition(predicate_of(warp, op->source[2]), i)
#define WIDE product(A, B, op->is_signed)

ELEMENTWISE(move, put, A)
ELEMENTWISE(add, put, A + B)
ELEMENTWISE(subtract, put, A - B)
ELEMENTWISE(multiply, put, (A)*B)
ELEMENTWISE(multiply_high, put, WIDE.high)
ELEMENTWISE(multiply_add, put, (A)*B + C)
ELEMENTWISE(divide, put, quotient(A, B, op->is_signed))
ELEMENTWISE(modulus, put, (A - quotient(A, B, op->is_signed) * B) | (Words)(B == 0))
ELEMENTWISE(negate, put, -A)
ELEMENTWISE(absolute, put, pick(A, -A, A))
ELEMENTWISE(minimum, put, pick(is_less(A, B, op), A, B))
ELEMENTWISE(maximum, put, pick(is_less(A, B, op), B, A))
ELEMENTWISE(bit_and, put, (A)&B)
ELEMENTWISE(bit_or, put, A | B)
ELEMENTWISE(bit_xor, put, A ^ B)
ELEMENTWISE(bit_not, put, ~A)
ELEMENTWISE(shift_left, put, left(A, B))
ELEMENTWISE(shift_right, put, op->is_signed ? right_signed(A, B) : right(A, B))
ELEMENTWISE(funnel_left, put, left(B, C & 31) | right(A, 32 - (C & 31)))
ELEMENTWISE(funnel_right, put, right(A, C & 31) | left(B, 32 - (C & 31)))
ELEMENTWISE(extract_field, put, field(A, B, C))
ELEMENTWISE(select_word, put, pick(CHOICE, A, B))
ELEMENTWISE(convert, put, converted(A, op))
ELEMENTWISE(permute, put, permuted(A, B, C))
ELEMENTWISE(count_ones, put, ones_in(A))
ELEMENTWISE(count_zeros, put, leading_zeros(A))
ELEMENTWISE(multiply_24, put, LOW_24(A) * LOW_24(B))
ELEMENTWISE(multiply_wide_16, put, SHORT(A) * SHORT(B))
ELEMENTWISE(shift_right_16, put, right_signed(SHORT(A), B))
ELEMENTWISE(pack_32, put, (A & 0xffff) | B << 16)

ELEMENTWISE(move_64, put_long, LONG_A)
ELEMENTWISE(add_64, put_long, add_long(LONG_A, LONG_B))
ELEMENTWISE(subtract_64, put_long, subtract_long(LONG_A, LONG_B))
ELEMENTWISE(multiply_64, put_long, product_long(LONG_A, LONG_B))
ELEMENTWISE(multiply_add_64, put_long, add_long(product_long(LONG_A, LONG_B), LONG_C))
ELEMENTWISE(multiply_wide, put_long, WIDE)
ELEMENTWISE(multiply_add_wide, put_long, add_long(WIDE, LONG_C))
ELEMENTWISE(negate_64, put_long, subtract_long((Longs){0}, LONG_A))
ELEMENTWISE(bit_and_64, put_long, ((Longs){(A)&B, LONG_A.high & LONG_B.high}))
ELEMENTWISE(bit_or_64, put_long, ((Longs){A | B, LONG_A.high | LONG_B.high}))
ELEMENTWISE(bit_xor_64, put_long, ((Longs){A ^ B, LONG_A.high ^ LONG_B.high}))
ELEMENTWISE(bit_not_64, put_long, ((Longs){~A, ~LONG_A.high}))
ELEMENTWISE(shift_left_64, put_long, left_long(LONG_A, B))
ELEMENTWISE(shift_right_64, put_long, right_long(LONG_A, B, op->is_signed))
ELEMENTWISE(select_64, put_long,
            ((Longs){pick(CHOICE, A, B), pick(CHOICE, LONG_A.high, LONG_B.high)}))
ELEMENTWISE(widen, put_long, widened(converted(A, op), ptx_type_kind(op->from) == PTX_KIND_SIGNED))
ELEMENTWISE(pack_64, put_long, ((Longs){A, B}))

AVX2 static Step unpack_32(Warp *warp, const Op *op, LaneMask lanes) {
  Rows r = rows_of(warp, op);
  EACH_PART(i) {
    Words pair = A;
    put(r.d, i, lanes, pair & 0xffff);
    put(row_of(warp, op->result[1]), i, lanes, pair >> 16);
  }
  return STEP_NEXT;
}

AVX2 static Step unpack_64(Warp *warp, const Op *op, LaneMask lanes) {
  Rows r = rows_of(warp, op);
  Row *high = row_of(warp, op->result[1]);
  EACH_PART(i) {
    put(r.d, i, lanes, A);
    put(high, i, lanes, LONG_A.high);
  }
  return STEP_NEXT;
}

AVX2 static Step compare(Warp *warp, const Op *op, LaneMask lanes) {
  Rows r = rows_of(warp, op);
  LaneMask less = 0, equal = 0;
  EACH_PART(i) {
    less |= part_lanes(ordered(A, op) < ordered(B, op), i);
    equal |= part_lanes(ordered(A, op) == ordered(B, op), i);
  }
  return set_by_relation(warp, op, lanes, less, equal, ~(less | equal));
}

AVX2 static Step compare_64(Warp *warp, const Op *op, LaneMask lanes) {
  Rows r = rows_of(warp, op);
  LaneMask less = 0, equal = 0;
  EACH_PART(i) {
    Ints a = ordered(LONG_A.high, op), b = ordered(LONG_B.high, op);
    less |= part_lanes((a < b) | ((a == b) & (A < B)), i);
    equal |= part_lanes((a == b) & (A == B), i);
  }
  return set_by_relation(warp, op, lanes, less, equal, ~(less | equal));
}

static Step predicate_logic(Warp *warp, const Op *op, LaneMask lanes) {
  LaneMask value = predicate_of(warp, op->source[0]);
  switch (op->instruction->opcode) {
    case PTX_OP_AND: value &= predicate_of(warp, op->source[1]); break;
    case PTX_OP_OR: value |= predicate_of(warp, op->source[1]); break;
    case PTX_OP_XOR: value ^= predicate_of(warp, op->source[1]); break;
    case PTX_OP_NOT: value = ~value; break;
    default: break;
  }
  predicate_set(warp, op->result[0], lanes, value);
  return STEP_NEXT;
}

static Handler *product_handler(const Op *op) {
  bool adds = op->instruction->opcode == PTX_OP_MAD;
  if (op_has(op, PTX_MOD_HI)) return op->bytes == 4 && !adds ? multiply_high : NULL;
  if (op_has(op, PTX_MOD_WIDE) && op->bytes == 2 && !adds) return multiply_wide_16;
  if (op_has(op, PTX_MOD_WIDE))
    return op->bytes != 4 ? NULL : adds ? multiply_add_wide : multiply_wide;
  if (op->bytes == 8) return adds ? multiply_add_64 : multiply_64;
  return adds ? multiply_add : multiply;
}

static Handler *move_handler(const Op *op) {
  if (op->source_count + op->result_count == 2) return op->bytes == 8 ? move_64 : move;
  if (op->source_count + op->result_count > 3 || op->bytes < 4) return NULL;
  if (op->bytes == 4) return op->source_count == 2 ? pack_32 : unpack_32;
  return op->source_count == 2 ? pack_64 : unpack_64;
}

static Handler *convert_handler(const Op *op) {
  if (op->result[0].form != FORM_64) return convert;
  return op->bytes != 8 ? NULL : op->source[0].form == FORM_64 ? move_64 : widen;
}

Handler *vector_integer(const Op *op) {
  /* For 16, 32 and 64 bits. The first may leave anything in the top of a word. */
  static Handler *const by_width[PTX_OPCODE_COUNT][3] = {
      [PTX_OP_ADD] = {add, add, add_64},
      [PTX_OP_SUB] = {subtract, subtract, subtract_64},
      [PTX_OP_DIV] = {NULL, divide, NULL},
      [PTX_OP_REM] = {NULL, modulus, NULL},
      [PTX_OP_NEG] = {negate, negate, negate_64},
      [PTX_OP_ABS] = {NULL, absolute, NULL},
      [PTX_OP_MIN] = {minimum, minimum, NULL},
      [PTX_OP_MAX] = {maximum, maximum, NULL},
      [PTX_OP_AND] = {bit_and, bit_and, bit_and_64},
      [PTX_OP_OR] = {bit_or, bit_or, bit_or_64},
      [PTX_OP_XOR] = {bit_xor, bit_xor, bit_xor_64},
      [PTX_OP_NOT] = {bit_not, bit_not, bit_not_64},
      [PTX_OP_SHL] = {shift_left, shift_left, shift_left_64},
      [PTX_OP_SHR] = {shift_right_16, shift_right, shift_right_64},
      [PTX_OP_POPC] = {NULL, count_ones, NULL},
      [PTX_OP_CLZ] = {NULL, count_zeros, NULL},
      [PTX_OP_SELP] = {select_word, select_word, select_64},
      [PTX_OP_SETP] = {compare, compare, compare_64},
      [PTX_OP_CVTA] = {NULL, NULL, add_64}};
  if (op->type == PTX_PRED) return op->source[0].form >= FORM_PREDICATE ? predicate_logic : NULL;
  switch (op->instruction->opcode) {
    case PTX_OP_MUL:
    case PTX_OP_MAD: return product_handler(op);
    case PTX_OP_MOV: return move_handler(op);
    case PTX_OP_CVT: return convert_handler(op);
    case PTX_OP_BFE: return op->type == PTX_U32 ? extract_field : NULL;
    case PTX_OP_MUL24: return op_has(op, PTX_MOD_LO) ? multiply_24 : NULL;
    case PTX_OP_PRMT:
      return ptx_modifier_among(op->instruction, PTX_MOD_F4E, PTX_MOD_RC16) ? NULL : permute;
    case PTX_OP_SHF:
      return op_has(op, PTX_MOD_CLAMP) ? NULL : op_has(op, PTX_MOD_L) ? funnel_left : funnel_right;
    default: return by_width[op->instruction->opcode][op->bytes / 4];
  }
}
#endif
