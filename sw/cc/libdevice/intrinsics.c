/* The __nv_* functions behind CUDA's intrinsics: each is one PTX instruction, or a few.
 * clang's <__clang_cuda_libdevice_declares.h> gives their signatures. */
#include <stdint.h>

#include "libdevice.h"

/* Inline PTX is used where LLVM would otherwise fuse or re-round the operation. The instruction
 * is in two parts, with the place of .ftz between them. */
#define PLAIN(start, end, ...) __asm__(start end __VA_ARGS__)
#define FLUSHING(start, end, ...)          \
  if (FLUSHES)                             \
    __asm__(start ".ftz" end __VA_ARGS__); \
  else                                     \
    __asm__(start end __VA_ARGS__)

#define PTX1(ASM, name, To, to, From, from, start, end)     \
  To __nv_##name(From a) {                                  \
    To result;                                              \
    ASM(start, end, " %0, %1;" : "=" to(result) : from(a)); \
    return result;                                          \
  }
#define PTX2(ASM, name, T, r, start, end)                    \
  T __nv_##name(T a, T b) {                                  \
    ASM(start, end, " %0, %1, %2;" : "=" r(a) : r(a), r(b)); \
    return a;                                                \
  }
#define PTX3(ASM, name, T, r, start, end)                              \
  T __nv_##name(T a, T b, T c) {                                       \
    ASM(start, end, " %0, %1, %2, %3;" : "=" r(a) : r(a), r(b), r(c)); \
    return a;                                                          \
  }

/* `p` is the letter that CUDA puts in front for this precision. */
#define ROUNDED_ARITHMETIC(ASM, p, T, r, suffix, rounding, type) \
  PTX2(ASM, p##add_##suffix, T, r, "add" rounding, type)         \
  PTX2(ASM, p##sub_##suffix, T, r, "sub" rounding, type)         \
  PTX2(ASM, p##mul_##suffix, T, r, "mul" rounding, type)         \
  PTX2(ASM, p##div_##suffix, T, r, "div" rounding, type)         \
  PTX1(ASM, p##rcp_##suffix, T, r, T, r, "rcp" rounding, type)   \
  PTX1(ASM, p##sqrt_##suffix, T, r, T, r, "sqrt" rounding, type)

#define CONVERSIONS(name, T, r, type, suffix, rounding)                                      \
  PTX1(FLUSHING, float2##name##_##suffix, T, r, float, "f", "cvt" rounding "i", type ".f32") \
  PTX1(PLAIN, double2##name##_##suffix, T, r, double, "d", "cvt" rounding "i", type ".f64")  \
  PTX1(PLAIN, name##2float_##suffix, float, "f", T, r, "cvt" rounding, ".f32" type)          \
  PTX1(PLAIN, name##2double_##suffix, double, "d", T, r, "cvt" rounding, ".f64" type)

#define ROUNDED(suffix, rounding)                                                            \
  ROUNDED_ARITHMETIC(FLUSHING, f, float, "f", suffix, rounding, ".f32")                      \
  ROUNDED_ARITHMETIC(PLAIN, d, double, "d", suffix, rounding, ".f64")                        \
  PTX3(FLUSHING, fmaf_##suffix, float, "f", "fma" rounding, ".f32")                          \
  PTX3(PLAIN, fmaf_ieee_##suffix, float, "f", "fma" rounding, ".f32")                        \
  PTX3(PLAIN, fma_##suffix, double, "d", "fma" rounding, ".f64")                             \
  PTX1(FLUSHING, double2float_##suffix, float, "f", double, "d", "cvt" rounding, ".f32.f64") \
  CONVERSIONS(int, int32_t, "r", ".s32", suffix, rounding)                                   \
  CONVERSIONS(uint, uint32_t, "r", ".u32", suffix, rounding)                                 \
  CONVERSIONS(ll, int64_t, "l", ".s64", suffix, rounding)                                    \
  CONVERSIONS(ull, uint64_t, "l", ".u64", suffix, rounding)

ROUNDED(rn, ".rn")
ROUNDED(rz, ".rz")
ROUNDED(rd, ".rm")
ROUNDED(ru, ".rp")

/* The same bits as another type */
#define REINTERPRET(name, To, From) \
  To __nv_##name(From a) {          \
    union {                         \
      From from;                    \
      To to;                        \
    } bits = {a};                   \
    return bits.to;                 \
  }
REINTERPRET(float_as_int, int32_t, float)
REINTERPRET(float_as_uint, uint32_t, float)
REINTERPRET(int_as_float, float, int32_t)
REINTERPRET(uint_as_float, float, uint32_t)
REINTERPRET(double_as_longlong, uint64_t, double)
REINTERPRET(longlong_as_double, double, uint64_t)

uint32_t __nv_double2hiint(double a) { return (uint32_t)(__nv_double_as_longlong(a) >> 32); }
uint32_t __nv_double2loint(double a) { return (uint32_t)__nv_double_as_longlong(a); }
double __nv_hiloint2double(uint32_t high, uint32_t low) {
  return __nv_longlong_as_double((uint64_t)high << 32 | low);
}

/* Integers */
#define MIN_MAX(prefix, T)                                 \
  T __nv_##prefix##min(T a, T b) { return a < b ? a : b; } \
  T __nv_##prefix##max(T a, T b) { return a > b ? a : b; }
MIN_MAX(, int32_t)
MIN_MAX(u, uint32_t)
MIN_MAX(ll, int64_t)
MIN_MAX(ull, uint64_t)

int32_t __nv_abs(int32_t a) { return __builtin_elementwise_abs(a); }
int64_t __nv_llabs(int64_t a) { return __builtin_elementwise_abs(a); }
uint32_t __nv_brev(uint32_t a) { return __builtin_bitreverse32(a); }
uint64_t __nv_brevll(uint64_t a) { return __builtin_bitreverse64(a); }
int __nv_clz(uint32_t a) { return __builtin_clzg(a, 32); }
int __nv_clzll(uint64_t a) { return __builtin_clzg(a, 64); }
int __nv_ffs(uint32_t a) { return 32 - __nv_clz(a & -a); }
int __nv_ffsll(uint64_t a) { return 64 - __nv_clzll(a & -a); }
int __nv_popc(uint32_t a) { return __builtin_popcount(a); }
int __nv_popcll(uint64_t a) { return __builtin_popcountll(a); }
int32_t __nv_hadd(int32_t a, int32_t b) { return (a & b) + ((a ^ b) >> 1); }
int32_t __nv_rhadd(int32_t a, int32_t b) { return (a | b) - ((a ^ b) >> 1); }
uint32_t __nv_uhadd(uint32_t a, uint32_t b) { return (a & b) + ((a ^ b) >> 1); }
uint32_t __nv_urhadd(uint32_t a, uint32_t b) { return (a | b) - ((a ^ b) >> 1); }

/* prmt reads a fourth bit in each selector as "spread the sign", which __byte_perm ignores. */
uint32_t __nv_byte_perm(uint32_t a, uint32_t b, uint32_t selectors) {
  return __nvvm_prmt(a, b, selectors & 0x7777);
}

PTX2(PLAIN, mul24, int32_t, "r", "mul24.lo", ".s32")
PTX2(PLAIN, umul24, uint32_t, "r", "mul24.lo", ".u32")
PTX2(PLAIN, mulhi, int32_t, "r", "mul.hi", ".s32")
PTX2(PLAIN, umulhi, uint32_t, "r", "mul.hi", ".u32")
PTX2(PLAIN, mul64hi, int64_t, "l", "mul.hi", ".s64")
PTX2(PLAIN, umul64hi, uint64_t, "l", "mul.hi", ".u64")
PTX3(PLAIN, sad, int32_t, "r", "sad", ".s32")
PTX3(PLAIN, usad, uint32_t, "r", "sad", ".u32")

/* Fast single precision, on the special function unit */
PTX1(FLUSHING, fast_sinf, float, "f", float, "f", "sin.approx", ".f32")
PTX1(FLUSHING, fast_cosf, float, "f", float, "f", "cos.approx", ".f32")
PTX1(FLUSHING, fast_log2f, float, "f", float, "f", "lg2.approx", ".f32")
PTX1(FLUSHING, fast_sqrtf, float, "f", float, "f", "sqrt.approx", ".f32")
PTX1(PLAIN, fast_tanhf, float, "f", float, "f", "tanh.approx", ".f32")
PTX1(FLUSHING, saturatef, float, "f", float, "f", "cvt", ".sat.f32.f32")
PTX2(FLUSHING, fast_fdividef, float, "f", "div.approx", ".f32")

float __nv_exp2f(float x) { return FLUSHES ? __nvvm_ex2_approx_ftz_f(x) : __nvvm_ex2_approx_f(x); }
float __nv_fast_expf(float x) { return __nv_exp2f(x * 1.442695041F); }
float __nv_fast_exp10f(float x) { return __nv_exp2f(x * 3.321928095F); }
float __nv_fast_logf(float x) { return __nv_fast_log2f(x) * 0.693147181F; }
float __nv_fast_log10f(float x) { return __nv_fast_log2f(x) * 0.301029996F; }
float __nv_fast_powf(float x, float y) { return __nv_exp2f(y * __nv_fast_log2f(x)); }
float __nv_fast_tanf(float x) { return __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x)); }
float __nv_frsqrt_rn(float x) { return (float)(1 / __nv_dsqrt_rn(x)); }

void __nv_fast_sincosf(float x, float *sine, float *cosine) {
  *sine = __nv_fast_sinf(x);
  *cosine = __nv_fast_cosf(x);
}

/* The table of an abstract class names this. */
void __cxa_pure_virtual(void) { __builtin_trap(); }
