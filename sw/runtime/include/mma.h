/* nvcuda::wmma: matrix products on the tensor cores. Each function is one PTX instruction. */
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

/* So that a fault is given the line of its call. */
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}

enum layout_t { mem_row_major, mem_col_major };

namespace __heddle {
template <class T>
struct Stored {
  typedef T type;
};
template <>
struct Stored<precision::tf32> {
  typedef float type;
};

/* A lane's share of a matrix. Factors of halves have 16 elements whatever the shape. */
template <class Use, int m, int n, int k, class T>
constexpr int share = __is_same(Use, accumulator) ? m * n / 32
                      : __is_same(T, __half)      ? 16
                                                  : (__is_same(Use, matrix_a) ? m : n) * k / 32;

template <class Word, int count>
struct Words {
  Word word[count];
};
}  // namespace __heddle

template <class Use, int m, int n, int k, class T, class Layout = void>
struct __align__(8) fragment {
  typedef T element_type;
  typedef typename __heddle::Stored<T>::type storage_element_type;
  enum { num_elements = __heddle::share<Use, m, n, k, T>, num_storage_elements = num_elements };
  storage_element_type x[num_elements];
};

template <class Use, int m, int n, int k, class T, class Layout>
HEDDLE_DEVICE void fill_fragment(
    fragment<Use, m, n, k, T, Layout> &f,
    const typename fragment<Use, m, n, k, T, Layout>::storage_element_type &value) {
#pragma unroll
  for (int i = 0; i < f.num_elements; i++) f.x[i] = value;
}

HEDDLE_DEVICE float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __builtin_bit_cast(float, bits);
}

/* An instruction's vector of `count` registers called v, and the operands that go with it. */
#define HEDDLE_NAMES_1(v) "%[" #v "0]"
#define HEDDLE_NAMES_2(v) HEDDLE_NAMES_1(v) ", %[" #v "1]"
#define HEDDLE_NAMES_4(v) HEDDLE_NAMES_2(v) ", %[" #v "2], %[" #v "3]"
#define HEDDLE_NAMES_8(v) HEDDLE_NAMES_4(v) ", %[" #v "4], %[" #v "5], %[" #v "6], %[" #v "7]"
#define HEDDLE_VECTOR(v, count) "{" HEDDLE_NAMES_##count(v) "}"
#define HEDDLE_BIND(v, i, as) [v##i] as(v.word[i])
#define HEDDLE_BIND_1(v, as) HEDDLE_BIND(v, 0, as)
#define HEDDLE_BIND_2(v, as) HEDDLE_BIND_1(v, as), HEDDLE_BIND(v, 1, as)
#define HEDDLE_BIND_4(v, as) HEDDLE_BIND_2(v, as), HEDDLE_BIND(v, 2, as), HEDDLE_BIND(v, 3, as)
#define HEDDLE_BIND_8(v, as)                                                                 \
  HEDDLE_BIND_4(v, as), HEDDLE_BIND(v, 4, as), HEDDLE_BIND(v, 5, as), HEDDLE_BIND(v, 6, as), \
      HEDDLE_BIND(v, 7, as)

/* A register's kind is its letter in a constraint. */
#define HEDDLE_WORD_r unsigned
#define HEDDLE_WORD_f float
#define HEDDLE_WORD_d double
#define HEDDLE_WORDS(v, kind, count) __heddle::Words<HEDDLE_WORD_##kind, count> v
#define HEDDLE_WORDS_OF(v, kind, count, from) \
  HEDDLE_WORDS(v, kind, count);               \
  __builtin_memcpy(&v, (from).x, sizeof v)

#define HEDDLE_SHAPE(M, N, K) ".m" #M "n" #N "k" #K

#define HEDDLE_LOAD(part, order, M, N, K, name, kind, count)                                \
  do {                                                                                      \
    HEDDLE_WORDS(v, kind, count);                                                           \
    asm volatile("wmma.load." #part ".sync.aligned." #order HEDDLE_SHAPE(                   \
                     M, N, K) "." #name " " HEDDLE_VECTOR(v, count) ", [%[at]], %[stride];" \
                 : HEDDLE_BIND_##count(v, "=" #kind)                                        \
                 : [at] "l"(at), [stride] "r"(stride)                                       \
                 : "memory");                                                               \
    __builtin_memcpy((void *)f.x, &v, sizeof v);                                            \
  } while (0)

#define HEDDLE_STORE(order, M, N, K, name, kind, count)                                   \
  asm volatile("wmma.store.d.sync.aligned." #order HEDDLE_SHAPE(                          \
                   M, N, K) "." #name " [%[at]], " HEDDLE_VECTOR(v, count) ", %[stride];" \
               :                                                                          \
               : HEDDLE_BIND_##count(v, #kind), [at] "l"(at), [stride] "r"(stride)        \
               : "memory")

#define HEDDLE_FACTOR(part, order, M, N, K, T, name, kind, count)                             \
  HEDDLE_DEVICE void load_matrix_sync(fragment<matrix_##part, M, N, K, T, order##_major> &f,  \
                                      const __heddle::Stored<T>::type *at, unsigned stride) { \
    HEDDLE_LOAD(part, order, M, N, K, name, kind, count);                                     \
  }

#define HEDDLE_ACCUMULATOR(M, N, K, T, name, kind, count)                                 \
  HEDDLE_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &f, const T *at,  \
                                      unsigned stride, layout_t layout) {                 \
    if (layout == mem_row_major)                                                          \
      HEDDLE_LOAD(c, row, M, N, K, name, kind, count);                                    \
    else                                                                                  \
      HEDDLE_LOAD(c, col, M, N, K, name, kind, count);                                    \
  }                                                                                       \
  HEDDLE_DEVICE void store_matrix_sync(T *at, const fragment<accumulator, M, N, K, T> &f, \
                                       unsigned stride, layout_t layout) {                \
    HEDDLE_WORDS_OF(v, kind, count, f);                                                   \
    if (layout == mem_row_major)                                                          \
      HEDDLE_STORE(row, M, N, K, name, kind, count);                                      \
    else                                                                                  \
      HEDDLE_STORE(col, M, N, K, name, kind, count);                                      \
  }

#define HEDDLE_MMA(text, kind, as, bs, d_kind, ds, c_kind, cs)                             \
  asm volatile(text " " HEDDLE_VECTOR(d, ds) ", " HEDDLE_VECTOR(a, as) ", " HEDDLE_VECTOR( \
                   b, bs) ", " HEDDLE_VECTOR(c, cs) ";"                                    \
               : HEDDLE_BIND_##ds(d, "=" #d_kind)                                          \
               : HEDDLE_BIND_##as(a, #kind), HEDDLE_BIND_##bs(b, #kind),                   \
                 HEDDLE_BIND_##cs(c, #c_kind))

/* Integers saturate in the instruction. Floats become finite afterwards, and a NaN zero. */
#define HEDDLE_PRODUCT(a_order, b_order, M, N, K, T, kind, as, bs, types, D, d_kind, ds, C,        \
                       c_kind, cs)                                                                 \
  HEDDLE_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &result,                           \
                              const fragment<matrix_a, M, N, K, T, a_order##_major> &left,         \
                              const fragment<matrix_b, M, N, K, T, b_order##_major> &right,        \
                              const fragment<accumulator, M, N, K, C> &sum,                        \
                              bool saturates = false) {                                            \
    HEDDLE_WORDS_OF(a, kind, as, left);                                                            \
    HEDDLE_WORDS_OF(b, kind, bs, right);                                                           \
    HEDDLE_WORDS_OF(c, c_kind, cs, sum);                                                           \
    HEDDLE_WORDS(d, d_kind, ds);                                                                   \
    if (saturates && __is_same(D, int))                                                            \
      HEDDLE_MMA("wmma.mma.sync.aligned." #a_order "." #b_order HEDDLE_SHAPE(M, N, K) types        \
                 ".satfinite",                                                                     \
                 kind, as, bs, d_kind, ds, c_kind, cs);                                            \
    else                                                                                           \
      HEDDLE_MMA("wmma.mma.sync.aligned." #a_order "." #b_order HEDDLE_SHAPE(M, N, K) types, kind, \
                 as, bs, d_kind, ds, c_kind, cs);                                                  \
    __builtin_memcpy((void *)result.x, &d, sizeof d);                                              \
    if (saturates) __heddle::make_finite(result.x, result.num_elements);                           \
  }

namespace __heddle {
HEDDLE_DEVICE double widened(double x) { return x; }
HEDDLE_DEVICE double widened(__half x) { return (float)x; }

template <class T>
HEDDLE_DEVICE void make_finite(T *x, int count) {
  if (__is_same(T, int)) return;
  const double most = sizeof(T) == 2 ? 65504 : sizeof(T) == 4 ? __FLT_MAX__ : __DBL_MAX__;
#pragma unroll
  for (int i = 0; i < count; i++) {
    double value = widened(x[i]);
    x[i] = (T)(value != value ? 0 : value > most ? most : value < -most ? -most : value);
  }
}
}  // namespace __heddle

#define HEDDLE_FACTORS(M, N, K, T, name, kind, as, bs) \
  HEDDLE_FACTOR(a, row, M, N, K, T, name, kind, as)    \
  HEDDLE_FACTOR(a, col, M, N, K, T, name, kind, as)    \
  HEDDLE_FACTOR(b, row, M, N, K, T, name, kind, bs)    \
  HEDDLE_FACTOR(b, col, M, N, K, T, name, kind, bs)

#define HEDDLE_PRODUCTS(...)            \
  HEDDLE_PRODUCT(row, row, __VA_ARGS__) \
  HEDDLE_PRODUCT(row, col, __VA_ARGS__) \
  HEDDLE_PRODUCT(col, row, __VA_ARGS__) \
  HEDDLE_PRODUCT(col, col, __VA_ARGS__)

/* The last four are the registers of A and B: of bytes, and of bfloat16. */
#define HEDDLE_SIXTEEN_DEEP(M, N, byte_as, byte_bs, as, bs)                                        \
  HEDDLE_ACCUMULATOR(M, N, 16, __half, f16, r, 4)                                                  \
  HEDDLE_ACCUMULATOR(M, N, 16, float, f32, f, 8)                                                   \
  HEDDLE_ACCUMULATOR(M, N, 16, int, s32, r, 8)                                                     \
  HEDDLE_FACTORS(M, N, 16, __half, f16, r, 8, 8)                                                   \
  HEDDLE_FACTORS(M, N, 16, __nv_bfloat16, bf16, r, as, bs)                                         \
  HEDDLE_FACTORS(M, N, 16, signed char, s8, r, byte_as, byte_bs)                                   \
  HEDDLE_FACTORS(M, N, 16, unsigned char, u8, r, byte_as, byte_bs)                                 \
  HEDDLE_PRODUCTS(M, N, 16, __half, r, 8, 8, ".f16.f16", __half, r, 4, __half, r, 4)               \
  HEDDLE_PRODUCTS(M, N, 16, __half, r, 8, 8, ".f16.f32", __half, r, 4, float, f, 8)                \
  HEDDLE_PRODUCTS(M, N, 16, __half, r, 8, 8, ".f32.f16", float, f, 8, __half, r, 4)                \
  HEDDLE_PRODUCTS(M, N, 16, __half, r, 8, 8, ".f32.f32", float, f, 8, float, f, 8)                 \
  HEDDLE_PRODUCTS(M, N, 16, __nv_bfloat16, r, as, bs, ".f32.bf16.bf16.f32", float, f, 8, float, f, \
                  8)                                                                               \
  HEDDLE_PRODUCTS(M, N, 16, signed char, r, byte_as, byte_bs, ".s32.s8.s8.s32", int, r, 8, int, r, \
                  8)                                                                               \
  HEDDLE_PRODUCTS(M, N, 16, unsigned char, r, byte_as, byte_bs, ".s32.u8.u8.s32", int, r, 8, int,  \
                  r, 8)

HEDDLE_SIXTEEN_DEEP(16, 16, 2, 2, 4, 4)
HEDDLE_SIXTEEN_DEEP(32, 8, 4, 1, 8, 2)
HEDDLE_SIXTEEN_DEEP(8, 32, 1, 4, 2, 8)

HEDDLE_ACCUMULATOR(16, 16, 8, float, f32, f, 8)
HEDDLE_FACTORS(16, 16, 8, precision::tf32, tf32, r, 4, 4)
HEDDLE_PRODUCTS(16, 16, 8, precision::tf32, r, 4, 4, ".f32.tf32.tf32.f32", float, f, 8, float, f, 8)

HEDDLE_ACCUMULATOR(8, 8, 4, double, f64, d, 2)
HEDDLE_FACTORS(8, 8, 4, double, f64, d, 1, 1)
HEDDLE_PRODUCTS(8, 8, 4, double, d, 1, 1, ".f64.f64.f64.f64", double, d, 2, double, d, 2)

}  // namespace wmma
}  // namespace nvcuda

#pragma clang attribute pop
