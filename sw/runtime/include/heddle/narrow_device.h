/* The part of narrow.h that exists only on the device. */

/* a * b + c, for complex numbers whose real parts are in x. */
HEDDLE_DEVICE HEDDLE_TWO __hcmadd(HEDDLE_TWO a, HEDDLE_TWO b, HEDDLE_TWO c) {
  return __hfma2({-a.y, a.y}, __lowhigh2highlow(b), __hfma2(HEDDLE_NAMED(__low2, 2)(a), b, c));
}

/* Conversions under each rounding. narrow.h has those that casts make. */
#define HEDDLE_FROM(name, T, r, instruction)         \
  HEDDLE_DEVICE HEDDLE_ONE name(T x) {               \
    short bits;                                      \
    asm(instruction " %0, %1;" : "=h"(bits) : r(x)); \
    return HEDDLE_NAMED(__short_as_, )(bits);        \
  }
#define HEDDLE_TO(name, T, r, instruction)                                        \
  HEDDLE_DEVICE T name(HEDDLE_ONE a) {                                            \
    T x;                                                                          \
    asm(instruction " %0, %1;" : "=" r(x) : "h"(HEDDLE_NAMED(__, _as_short)(a))); \
    return x;                                                                     \
  }
#define HEDDLE_DIRECTED(name, T, r, type)                                     \
  HEDDLE_FROM(HEDDLE_NAMED(__##name##2, _rz), T, r, "cvt.rz" HEDDLE_PTX type) \
  HEDDLE_FROM(HEDDLE_NAMED(__##name##2, _rd), T, r, "cvt.rm" HEDDLE_PTX type) \
  HEDDLE_FROM(HEDDLE_NAMED(__##name##2, _ru), T, r, "cvt.rp" HEDDLE_PTX type)
#define HEDDLE_INTEGER(name, T, r, type)                                     \
  HEDDLE_DIRECTED(name, T, r, type)                                          \
  HEDDLE_TO(HEDDLE_NAMED(__, 2##name##_rn), T, r, "cvt.rni" type HEDDLE_PTX) \
  HEDDLE_TO(HEDDLE_NAMED(__, 2##name##_rd), T, r, "cvt.rmi" type HEDDLE_PTX) \
  HEDDLE_TO(HEDDLE_NAMED(__, 2##name##_ru), T, r, "cvt.rpi" type HEDDLE_PTX)
HEDDLE_DIRECTED(float, float, "f", ".f32")
HEDDLE_INTEGER(short, short, "h", ".s16")
HEDDLE_INTEGER(ushort, unsigned short, "h", ".u16")
HEDDLE_INTEGER(int, int, "r", ".s32")
HEDDLE_INTEGER(uint, unsigned, "r", ".u32")
HEDDLE_INTEGER(ll, long long, "l", ".s64")
HEDDLE_INTEGER(ull, unsigned long long, "l", ".u64")
#undef HEDDLE_INTEGER
#undef HEDDLE_DIRECTED
#undef HEDDLE_TO
#undef HEDDLE_FROM

HEDDLE_DEVICE HEDDLE_ONE __hfma_sat(HEDDLE_ONE a, HEDDLE_ONE b, HEDDLE_ONE c) {
  return __saturatef(__hfma(a, b, c));
}
HEDDLE_DEVICE HEDDLE_TWO __hfma2_sat(HEDDLE_TWO a, HEDDLE_TWO b, HEDDLE_TWO c) {
  return {__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)};
}

/* Negative results give 0, and a NaN stays. */
HEDDLE_DEVICE HEDDLE_ONE __hfma_relu(HEDDLE_ONE a, HEDDLE_ONE b, HEDDLE_ONE c) {
  return __hmax_nan(__hfma(a, b, c), HEDDLE_ONE(0));
}
HEDDLE_DEVICE HEDDLE_TWO __hfma2_relu(HEDDLE_TWO a, HEDDLE_TWO b, HEDDLE_TWO c) {
  return {__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)};
}

/* Maths goes through single precision. */
#define HEDDLE_MATHS(name, function)                                            \
  HEDDLE_DEVICE HEDDLE_ONE h##name(HEDDLE_ONE a) { return function((float)a); } \
  HEDDLE_DEVICE HEDDLE_TWO h2##name(HEDDLE_TWO a) { return {h##name(a.x), h##name(a.y)}; }
HEDDLE_MATHS(ceil, ceilf)
HEDDLE_MATHS(floor, floorf)
HEDDLE_MATHS(rint, rintf)
HEDDLE_MATHS(trunc, truncf)
HEDDLE_MATHS(rcp, __frcp_rn)
HEDDLE_MATHS(sqrt, sqrtf)
HEDDLE_MATHS(rsqrt, rsqrtf)
HEDDLE_MATHS(exp, expf)
HEDDLE_MATHS(exp2, exp2f)
HEDDLE_MATHS(exp10, exp10f)
HEDDLE_MATHS(log, logf)
HEDDLE_MATHS(log2, log2f)
HEDDLE_MATHS(log10, log10f)
HEDDLE_MATHS(sin, sinf)
HEDDLE_MATHS(cos, cosf)
HEDDLE_MATHS(tanh, tanhf)
HEDDLE_MATHS(tanh_approx, __tanhf)
#undef HEDDLE_MATHS

#define HEDDLE_SHUFFLE(name, Lane)                                                              \
  HEDDLE_DEVICE HEDDLE_ONE name(unsigned mask, HEDDLE_ONE a, Lane lane, int width = warpSize) { \
    return HEDDLE_NAMED(                                                                        \
        __short_as_, )((short)name(mask, (int)HEDDLE_NAMED(__, _as_short)(a), lane, width));    \
  }                                                                                             \
  HEDDLE_DEVICE HEDDLE_TWO name(unsigned mask, HEDDLE_TWO a, Lane lane, int width = warpSize) { \
    return __builtin_bit_cast(HEDDLE_TWO, name(mask, __builtin_bit_cast(int, a), lane, width)); \
  }
HEDDLE_SHUFFLE(__shfl_sync, int)
HEDDLE_SHUFFLE(__shfl_up_sync, unsigned)
HEDDLE_SHUFFLE(__shfl_down_sync, unsigned)
HEDDLE_SHUFFLE(__shfl_xor_sync, int)
#undef HEDDLE_SHUFFLE

HEDDLE_DEVICE HEDDLE_ONE __ldg(const HEDDLE_ONE *from) {
  return __builtin_bit_cast(HEDDLE_ONE, __ldg((const short *)from));
}
HEDDLE_DEVICE HEDDLE_TWO __ldg(const HEDDLE_TWO *from) {
  return __builtin_bit_cast(HEDDLE_TWO, __ldg((const int *)from));
}

HEDDLE_DEVICE HEDDLE_ONE atomicAdd(HEDDLE_ONE *address, HEDDLE_ONE value) {
  short bits = HEDDLE_NAMED(__, _as_short)(value);
  asm volatile("atom.add.noftz" HEDDLE_PTX " %0, [%1], %0;" : "+h"(bits) : "l"(address) : "memory");
  return HEDDLE_NAMED(__short_as_, )(bits);
}

HEDDLE_DEVICE HEDDLE_TWO atomicAdd(HEDDLE_TWO *address, HEDDLE_TWO value) {
  int bits = __builtin_bit_cast(int, value);
  asm volatile("atom.add.noftz" HEDDLE_PTX "x2 %0, [%1], %0;"
               : "+r"(bits)
               : "l"(address)
               : "memory");
  return __builtin_bit_cast(HEDDLE_TWO, bits);
}
