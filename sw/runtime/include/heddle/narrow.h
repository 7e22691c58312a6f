/* The functions that half and bfloat16 share. It is included once for each, after its arithmetic
 * and: HEDDLE_ONE, HEDDLE_TWO       the type, and its pair HEDDLE_NAMED(before, after)  a name with
 * the type's own in the middle HEDDLE_DOUBLED               the name of the function that makes a
 * pair of one value HEDDLE_VALUE(a)              a number that the compiler can compare HEDDLE_PTX
 * the type's suffix in PTX */

/* Conversions */
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__float2, )(float x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__float2, _rn)(float x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__double2, )(double x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__int2, _rn)(int x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__uint2, _rn)(unsigned x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__short2, _rn)(short x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__ushort2, _rn)(unsigned short x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__ll2, _rn)(long long x) { return x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__ull2, _rn)(unsigned long long x) { return x; }
HEDDLE_NARROW float HEDDLE_NAMED(__, 2float)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW signed char HEDDLE_NAMED(__, 2char_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW unsigned char HEDDLE_NAMED(__, 2uchar_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW short HEDDLE_NAMED(__, 2short_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW unsigned short HEDDLE_NAMED(__, 2ushort_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW int HEDDLE_NAMED(__, 2int_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW unsigned HEDDLE_NAMED(__, 2uint_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW long long HEDDLE_NAMED(__, 2ll_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW unsigned long long HEDDLE_NAMED(__, 2ull_rz)(HEDDLE_ONE a) { return a; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__short_as_, )(short bits) {
  return __builtin_bit_cast(HEDDLE_ONE, bits);
}
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__ushort_as_, )(unsigned short bits) {
  return __builtin_bit_cast(HEDDLE_ONE, bits);
}
HEDDLE_NARROW short HEDDLE_NAMED(__, _as_short)(HEDDLE_ONE a) {
  return __builtin_bit_cast(short, a);
}
HEDDLE_NARROW unsigned short HEDDLE_NAMED(__, _as_ushort)(HEDDLE_ONE a) {
  return __builtin_bit_cast(unsigned short, a);
}

/* Packing and unpacking */
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(make_, 2)(HEDDLE_ONE low, HEDDLE_ONE high) {
  return {low, high};
}
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__halves2, 2)(HEDDLE_ONE low, HEDDLE_ONE high) {
  return {low, high};
}
HEDDLE_NARROW HEDDLE_TWO HEDDLE_DOUBLED(HEDDLE_ONE a) { return {a, a}; }
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__float2, 2_rn)(float x) { return {x, x}; }
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__floats2, 2_rn)(float low, float high) {
  return {low, high};
}
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
HEDDLE_NARROW float2 HEDDLE_NAMED(__, 22float2)(HEDDLE_TWO a) { return make_float2(a.x, a.y); }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__low2, )(HEDDLE_TWO a) { return a.x; }
HEDDLE_NARROW HEDDLE_ONE HEDDLE_NAMED(__high2, )(HEDDLE_TWO a) { return a.y; }
HEDDLE_NARROW float __low2float(HEDDLE_TWO a) { return a.x; }
HEDDLE_NARROW float __high2float(HEDDLE_TWO a) { return a.y; }
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__low2, 2)(HEDDLE_TWO a) { return {a.x, a.x}; }
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__high2, 2)(HEDDLE_TWO a) { return {a.y, a.y}; }
HEDDLE_NARROW HEDDLE_TWO __lowhigh2highlow(HEDDLE_TWO a) { return {a.y, a.x}; }
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__lows2, 2)(HEDDLE_TWO a, HEDDLE_TWO b) { return {a.x, b.x}; }
HEDDLE_NARROW HEDDLE_TWO HEDDLE_NAMED(__highs2, 2)(HEDDLE_TWO a, HEDDLE_TWO b) {
  return {a.y, b.y};
}

/* Operators */
#define HEDDLE_OPERATOR(op, name, pair_name)                                                    \
  HEDDLE_NARROW HEDDLE_ONE operator op(HEDDLE_ONE a, HEDDLE_ONE b) { return name(a, b); }       \
  HEDDLE_NARROW HEDDLE_TWO operator op(HEDDLE_TWO a, HEDDLE_TWO b) { return pair_name(a, b); }  \
  HEDDLE_NARROW HEDDLE_ONE &operator op##=(HEDDLE_ONE & a, HEDDLE_ONE b) { return a = a op b; } \
  HEDDLE_NARROW HEDDLE_TWO &operator op##=(HEDDLE_TWO & a, HEDDLE_TWO b) { return a = a op b; }
HEDDLE_OPERATOR(+, __hadd, __hadd2)
HEDDLE_OPERATOR(-, __hsub, __hsub2)
HEDDLE_OPERATOR(*, __hmul, __hmul2)
HEDDLE_OPERATOR(/, __hdiv, __h2div)
#undef HEDDLE_OPERATOR

HEDDLE_NARROW HEDDLE_ONE __hneg(HEDDLE_ONE a) { return -HEDDLE_VALUE(a); }
HEDDLE_NARROW HEDDLE_ONE __habs(HEDDLE_ONE a) {
  return HEDDLE_NAMED(__short_as_, )(HEDDLE_NAMED(__, _as_short)(a) & 0x7fff);
}
HEDDLE_NARROW HEDDLE_TWO __hneg2(HEDDLE_TWO a) { return {__hneg(a.x), __hneg(a.y)}; }
HEDDLE_NARROW HEDDLE_TWO __habs2(HEDDLE_TWO a) { return {__habs(a.x), __habs(a.y)}; }
HEDDLE_NARROW bool __hisnan(HEDDLE_ONE a) { return __builtin_isnan(HEDDLE_VALUE(a)); }
HEDDLE_NARROW HEDDLE_TWO __hisnan2(HEDDLE_TWO a) { return {__hisnan(a.x), __hisnan(a.y)}; }
HEDDLE_NARROW int __hisinf(HEDDLE_ONE a) { return __builtin_isinf_sign((float)a); }

#define HEDDLE_UNARY(T, negate, one)                     \
  HEDDLE_NARROW T operator+(T a) { return a; }           \
  HEDDLE_NARROW T operator-(T a) { return negate(a); }   \
  HEDDLE_NARROW T &operator++(T &a) { return a += one; } \
  HEDDLE_NARROW T &operator--(T &a) { return a -= one; } \
  HEDDLE_NARROW T operator++(T &a, int) {                \
    T before = a;                                        \
    return ++a, before;                                  \
  }                                                      \
  HEDDLE_NARROW T operator--(T &a, int) {                \
    T before = a;                                        \
    return --a, before;                                  \
  }
HEDDLE_UNARY(HEDDLE_ONE, __hneg, HEDDLE_ONE(1))
HEDDLE_UNARY(HEDDLE_TWO, __hneg2, HEDDLE_TWO(1, 1))
#undef HEDDLE_UNARY

/* -0 is less than 0, which a host's fminf need not know. Those that end in _nan pass a NaN on. */
#define HEDDLE_EXTREME(name, of_equal_bits)                                                    \
  HEDDLE_NARROW HEDDLE_ONE __h##name(HEDDLE_ONE a, HEDDLE_ONE b) {                             \
    if (HEDDLE_VALUE(a) != HEDDLE_VALUE(b)) return __builtin_f##name##f(a, b);                 \
    return HEDDLE_NAMED(__short_as_, )(HEDDLE_NAMED(__, _as_short)(a)                          \
                                           of_equal_bits HEDDLE_NAMED(__, _as_short)(b));      \
  }                                                                                            \
  HEDDLE_NARROW HEDDLE_ONE __h##name##_nan(HEDDLE_ONE a, HEDDLE_ONE b) {                       \
    return __hisnan(a) || __hisnan(b) ? HEDDLE_NAMED(__short_as_, )(0x7fff) : __h##name(a, b); \
  }                                                                                            \
  HEDDLE_NARROW HEDDLE_TWO __h##name##2(HEDDLE_TWO a, HEDDLE_TWO b) {                          \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                         \
  }                                                                                            \
  HEDDLE_NARROW HEDDLE_TWO __h##name##2_nan(HEDDLE_TWO a, HEDDLE_TWO b) {                      \
    return {__h##name##_nan(a.x, b.x), __h##name##_nan(a.y, b.y)};                             \
  }
HEDDLE_EXTREME(min, |)
HEDDLE_EXTREME(max, &)
#undef HEDDLE_EXTREME

/* Comparisons. Those that end in u also hold for a NaN. Those of pairs give 1 or 0 in each half,
 * or (_mask) all ones or 0, or (__hb) whether both halves agree. */
#define HEDDLE_COMPARISON(name, expression)                                              \
  HEDDLE_NARROW bool __h##name(HEDDLE_ONE first, HEDDLE_ONE second) {                    \
    __typeof__(HEDDLE_VALUE(first)) a = HEDDLE_VALUE(first), b = HEDDLE_VALUE(second);   \
    return expression;                                                                   \
  }                                                                                      \
  HEDDLE_NARROW HEDDLE_TWO __h##name##2(HEDDLE_TWO a, HEDDLE_TWO b) {                    \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                   \
  }                                                                                      \
  HEDDLE_NARROW unsigned __h##name##2_mask(HEDDLE_TWO a, HEDDLE_TWO b) {                 \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0); \
  }                                                                                      \
  HEDDLE_NARROW bool __hb##name##2(HEDDLE_TWO a, HEDDLE_TWO b) {                         \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                   \
  }
#define HEDDLE_RELATION(op, name, opposite)                                              \
  HEDDLE_COMPARISON(name, a op b)                                                        \
  HEDDLE_COMPARISON(opposite, !(a op b))                                                 \
  HEDDLE_NARROW bool operator op(HEDDLE_ONE a, HEDDLE_ONE b) { return __h##name(a, b); } \
  HEDDLE_NARROW bool operator op(HEDDLE_TWO a, HEDDLE_TWO b) { return __hb##name##2(a, b); }
HEDDLE_RELATION(==, eq, neu)
HEDDLE_RELATION(<, lt, geu)
HEDDLE_RELATION(<=, le, gtu)
HEDDLE_RELATION(>, gt, leu)
HEDDLE_RELATION(>=, ge, ltu)
HEDDLE_COMPARISON(ne, (a < b) || (a > b))
HEDDLE_COMPARISON(equ, !(a < b) && !(a > b))
#undef HEDDLE_RELATION
#undef HEDDLE_COMPARISON

HEDDLE_NARROW bool operator!=(HEDDLE_ONE a, HEDDLE_ONE b) { return __hneu(a, b); }
HEDDLE_NARROW bool operator!=(HEDDLE_TWO a, HEDDLE_TWO b) { return __hbneu2(a, b); }

#ifdef __CUDA__
#include "narrow_device.h"
#endif

#undef HEDDLE_ONE
#undef HEDDLE_TWO
#undef HEDDLE_NAMED
#undef HEDDLE_DOUBLED
#undef HEDDLE_VALUE
#undef HEDDLE_PTX
