/* mma.sync, ldmatrix and movmatrix. Each lane picks its elements by the PTX manual's formulas for
 * that one shape and type, in terms of its group g, its place t in the group, and the element i. */
#include "products.h"

enum { SIDE = 32 };
static const Steps by_row = {SIDE, 1};

#define FILL(T, name, count, source, row, column) \
  __align__(8) T name[count];                     \
  for (int i = 0; i < count; i++) name[i] = source[(row) * SIDE + (column)]
#define WORD(name, i) "r"(((unsigned *)name)[i])
#define LANE int lane = threadIdx.x, g = lane >> 2, t = lane % 4

/* The accumulators of all the m16n8 shapes. */
#define SUMS_16(T) FILL(T, sum, 4, c, i < 2 ? g : g + 8, t * 2 + (i & 1))
#define STORE_16 \
  for (int i = 0; i < 4; i++) d[(i < 2 ? g : g + 8) * SIDE + t * 2 + (i & 1)] = sum[i]
#define FOUR(as) as(sum[0]), as(sum[1]), as(sum[2]), as(sum[3])
#define MMA_4_2(text, as)                                                               \
  asm("mma.sync.aligned." text " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : FOUR(as)                                                                        \
      : WORD(left, 0), WORD(left, 1), WORD(left, 2), WORD(left, 3), WORD(right, 0),     \
        WORD(right, 1))
#define MMA_2_1(text, as)                                                      \
  asm("mma.sync.aligned." text " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};" \
      : FOUR(as)                                                               \
      : WORD(left, 0), WORD(left, 1), WORD(right, 0))
#define KERNEL(name, T, S) __global__ void name(const T *a, const T *b, const S *c, S *d)

KERNEL(bf16_k16, __nv_bfloat16, float) {
  LANE;
  FILL(__nv_bfloat16, left, 8, a, i % 4 < 2 ? g : g + 8, t * 2 + (i & 1) + (i >= 4 ? 8 : 0));
  FILL(__nv_bfloat16, right, 4, b, t * 2 + (i & 1) + (i >= 2 ? 8 : 0), g);
  SUMS_16(float);
  MMA_4_2("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
  STORE_16;
}

KERNEL(f16_k8, half, half) {
  LANE;
  FILL(half, left, 4, a, i < 2 ? g : g + 8, t * 2 + (i & 1));
  FILL(half, right, 2, b, t * 2 + i, g);
  SUMS_16(half);
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%0,%1};"
      : "+r"(((unsigned *)sum)[0]), "+r"(((unsigned *)sum)[1])
      : WORD(left, 0), WORD(left, 1), WORD(right, 0));
  STORE_16;
}

KERNEL(tf32_k8, float, float) {
  LANE;
  FILL(float, left, 4, a, i % 2 ? g + 8 : g, i < 2 ? t : t + 4);
  FILL(float, right, 2, b, i ? t + 4 : t, g);
  ((unsigned *)left)[0] |= left[0] ? 0x1fff : 0; /* bits that tf32 lacks */
  SUMS_16(float);
  MMA_4_2("m16n8k8.row.col.f32.tf32.tf32.f32", "+f");
  STORE_16;
}

KERNEL(tf32_k4, float, float) {
  LANE;
  FILL(float, left, 2, a, i ? g + 8 : g, t);
  FILL(float, right, 1, b, t, g);
  SUMS_16(float);
  MMA_2_1("m16n8k4.row.col.f32.tf32.tf32.f32", "+f");
  STORE_16;
}

KERNEL(s8_k32, signed char, int) {
  LANE;
  FILL(signed char, left, 16, a, i % 8 < 4 ? g : g + 8, t * 4 + (i & 3) + (i >= 8 ? 16 : 0));
  FILL(signed char, right, 8, b, t * 4 + (i & 3) + (i >= 4 ? 16 : 0), g);
  SUMS_16(int);
  MMA_4_2("m16n8k32.row.col.s32.s8.s8.s32", "+r");
  STORE_16;
}

KERNEL(u8_k16, unsigned char, int) {
  LANE;
  FILL(unsigned char, left, 8, a, i < 4 ? g : g + 8, t * 4 + (i & 3));
  FILL(unsigned char, right, 4, b, t * 4 + i, g);
  SUMS_16(int);
  MMA_2_1("m16n8k16.row.col.satfinite.s32.u8.u8.s32", "+r");
  STORE_16;
}

KERNEL(f64_k4, double, double) {
  LANE;
  FILL(double, sum, 2, c, g, t * 2 + i);
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
      : "+d"(sum[0]), "+d"(sum[1])
      : "d"(a[g * SIDE + t]), "d"(b[t * SIDE + g]));
  for (int i = 0; i < 2; i++) d[g * SIDE + t * 2 + i] = sum[i];
}

/* Volta's four products make the 16 x 16 result together, each a quarter. */
#define QUAD_PAIRS(name, orders, a_row, a_column, b_row, b_column)                            \
  KERNEL(name, half, float) {                                                                 \
    LANE;                                                                                     \
    int top = g % 4 / 2 * 8, side = g % 2 * 8, high = lane < 16 ? 0 : 4;                      \
    FILL(half, left, 4, a, top + high + a_row, a_column);                                     \
    FILL(half, right, 4, b, b_row, side + high + b_column);                                   \
    FILL(float, sum, 8, c, top + high + (lane & 1) + (i & 2),                                 \
         side + (i & 4) + (lane & 2) + (i & 1));                                              \
    asm("mma.sync.aligned.m8n8k4." orders                                                     \
        ".f32.f16.f16.f32 {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9},"                                \
        "{%10,%11}, {%0,%1,%2,%3,%4,%5,%6,%7};"                                               \
        : FOUR("+f"), "+f"(sum[4]), "+f"(sum[5]), "+f"(sum[6]), "+f"(sum[7])                  \
        : WORD(left, 0), WORD(left, 1), WORD(right, 0), WORD(right, 1));                      \
    for (int i = 0; i < 8; i++)                                                               \
      d[(top + high + (lane & 1) + (i & 2)) * SIDE + side + (i & 4) + (lane & 2) + (i & 1)] = \
          sum[i];                                                                             \
  }
QUAD_PAIRS(volta_row_col, "row.col", t, i, i, t)
QUAD_PAIRS(volta_col_row, "col.row", i, t, t, i)

/* A by ldmatrix, and B by ldmatrix.trans, or else by movmatrix. Odd lanes first wait for a flag
 * that even lanes raise, so that the warp comes to the product in two parts. */
template <bool moves>
KERNEL(loaded, half, float) {
  LANE;
  __shared__ __align__(16) half tiles[2][16 * SIDE];
  __shared__ volatile int flag;
  for (int i = lane; i < 16 * SIDE; i += 32) tiles[0][i] = a[i], tiles[1][i] = b[i];
  flag = 0;
  __syncthreads();
  while (lane % 2 && !flag) continue;
  flag = 1;
  unsigned left[4], right[2];
  unsigned of_a = __cvta_generic_to_shared(&tiles[0][lane % 16 * SIDE + lane / 16 * 8]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
               : "r"(of_a)
               : "memory");
  const half *of_b = lane < 16 ? &tiles[1][lane * SIDE] : NULL;
  if (moves) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0,%1}, [%2];"
                 : "=r"(right[0]), "=r"(right[1])
                 : "l"(of_b));
    for (int i = 0; i < 2; i++)
      asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(right[i]));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0,%1}, [%2];"
                 : "=r"(right[0]), "=r"(right[1])
                 : "l"(of_b));
  }
  SUMS_16(float);
  MMA_4_2("m16n8k16.row.col.f32.f16.f16.f32", "+f");
  STORE_16;
}

template <class T, class S>
static void check(const char *name, void kernel(const T *, const T *, const S *, S *), int m, int n,
                  int k) {
  T *a = some_numbers<T>(1), *b = some_numbers<T>(2);
  S *c = some_numbers<S>(3), *d = some_numbers<S>(4);
  kernel<<<1, 32>>>(a, b, c, d);
  check_product(name, m, n, k, a, by_row, b, by_row, c, by_row, d, by_row);
}
#define CHECK(kernel, ...) check(#kernel, kernel, __VA_ARGS__)

int main(int argc, char **) {
  if (argc > 1) {
    f16_k8<<<1, 16>>>(some_numbers<half>(1), some_numbers<half>(1), some_numbers<half>(1), NULL);
    return cudaDeviceSynchronize() != cudaSuccess;
  }
  CHECK(volta_row_col, 16, 16, 4);
  CHECK(volta_col_row, 16, 16, 4);
  CHECK(f16_k8, 16, 8, 8);
  CHECK(loaded<false>, 16, 8, 16);
  CHECK(loaded<true>, 16, 8, 16);
  CHECK(bf16_k16, 16, 8, 16);
  CHECK(tf32_k8, 16, 8, 8);
  CHECK(tf32_k4, 16, 8, 4);
  CHECK(s8_k32, 16, 8, 32);
  CHECK(u8_k16, 16, 8, 16);
  CHECK(f64_k4, 8, 8, 4);
  return verdict();
}
