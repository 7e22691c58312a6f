/* Products of matrices in AVX2, for whole warps. Sums stay in the tiles of their registers, and A
 * in the order of its own, so only B is rearranged. */
#include "csim/exec/matrix.h"

#ifdef __x86_64__
#include "csim/exec/paths.h"
#include "csim/exec/simd.h"

#define UNROLLED(i, count) _Pragma("GCC unroll 8") for (unsigned i = 0; i < (count); i++)

enum { MAX_ROWS = MATRIX_MAX_ELEMENTS / WARP_LANES, BAND = 4 };

/* What this stores may be read as words or as floats. */
AVX2_INLINE void set(Row *row, unsigned i, Floats value) {
  _mm256_store_ps((float *)&row->lane[PART_LANES * i], value);
}

/* A row of floats for each element of a lane. Floats hold any sum of 32 products of bytes. */
AVX2 static void widen(const Warp *warp, const Matrix *matrix, MatrixPart part, Row *to) {
  PtxType type = matrix->layout->fragments[part].type;
  for (unsigned r = 0; r < matrix->counts[part]; r++) {
    const Row *from = row_of(warp, matrix->registers[part][r]);
    if (type == PTX_F16)
      EACH_PART(i) {
        set(&to[2 * r], i, half_of_pairs(get(from, i), 0));
        set(&to[2 * r + 1], i, half_of_pairs(get(from, i), 1));
      }
    else if (type == PTX_BF16)
      EACH_PART(i) {
        set(&to[2 * r], i, (Floats)(get(from, i) << 16));
        set(&to[2 * r + 1], i, (Floats)(get(from, i) & 0xffff0000));
      }
    else if (type == PTX_TF32)
      EACH_PART(i) set(&to[r], i, (Floats)(get(from, i) & 0xffffe000));
    else
      UNROLLED(byte, 4) {
        EACH_PART(i)
          set(&to[4 * r + byte], i,
              _mm256_cvtepi32_ps((__m256i)extend(get(from, i) >> 8 * byte, 1, type == PTX_S8)));
      }
  }
}

/* B's rows, in vectors of a tile's even columns and then its odd ones, as two registers of a sum
 * hold them. Each bit of a row or column is a bit of its holder, so holders can be added. */
AVX2_INLINE void arrange(const Layout *layout, const float *elements, Floats *to) {
  const Fragment *of_b = &layout->fragments[MATRIX_B];
  const uint16_t *at = layout->holders[MATRIX_B];
  const unsigned count = of_b->rows * of_b->columns / TILE;
  if (at[1] == 1 && at[2] == 2 && at[4] == 4)
    for (unsigned n = 0; n < count; n++)
      to[n] = _mm256_permutevar8x32_ps(_mm256_load_ps(elements + at[n * TILE]),
                                       _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
  else
    for (unsigned n = 0; n < count; n++) {
      const float *e = elements + at[n * TILE];
      to[n] = (Floats){e[0], e[at[2]], e[at[4]], e[at[6]], e[at[1]], e[at[3]], e[at[5]], e[at[7]]};
    }
}

/* Between a part of a tile's two registers, and the two rows of the matrix that it holds. */
AVX2_INLINE Floats lower_halves(Floats a, Floats b) { return _mm256_permute2f128_ps(a, b, 0x20); }
AVX2_INLINE Floats upper_halves(Floats a, Floats b) { return _mm256_permute2f128_ps(a, b, 0x31); }

typedef struct {
  const Layout *layout;
  const float *a;
  const Floats *b;
  const Row *c[MATRIX_MAX_REGISTERS];
  Row *d;
} Operands;

/* Four rows of `wide` tiles side by side, so that their additions overlap. */
AVX2_INLINE void multiply_band(const Operands *operands, unsigned row, unsigned across,
                               unsigned wide) {
  const Fragment *of_d = &operands->layout->fragments[MATRIX_D];
  const uint16_t *at = operands->layout->holders[MATRIX_A];
  const unsigned depth = operands->layout->fragments[MATRIX_A].columns;
  const unsigned down = of_d->rows / TILE, step = of_d->columns / TILE;
  const unsigned first = 2 * (across * down + row / TILE), part = row % TILE / 2;
  Floats sums[2][BAND];
  const float *a[BAND];
  UNROLLED(i, BAND) a[i] = operands->a + at[(row + i) * depth];
  UNROLLED(t, wide) UNROLLED(i, BAND / 2) {
    const Row *const *c = &operands->c[first + 2 * t * down];
    Floats even = (Floats)get(c[0], part + i), odd = (Floats)get(c[1], part + i);
    sums[t][2 * i] = lower_halves(even, odd);
    sums[t][2 * i + 1] = upper_halves(even, odd);
  }
  const Floats *b = operands->b + across;
  for (unsigned k = 0; k < depth; k++, b += step) {
    size_t along = at[k];
    UNROLLED(i, BAND) UNROLLED(t, wide) {
      sums[t][i] = _mm256_fmadd_ps(_mm256_set1_ps(a[i][along]), b[t], sums[t][i]);
    }
  }
  UNROLLED(t, wide) UNROLLED(i, BAND / 2) {
    Row *d = &operands->d[first + 2 * t * down];
    set(d, part + i, lower_halves(sums[t][2 * i], sums[t][2 * i + 1]));
    set(d + 1, part + i, upper_halves(sums[t][2 * i], sums[t][2 * i + 1]));
  }
}

AVX2_INLINE Words add_integers(Words product, Words old, bool saturates) {
  Words term = (Words)_mm256_cvtps_epi32((__m256)product), sum = old + term;
  return saturates ? pick((sum ^ old) & (sum ^ term), sign_of(old) ^ INT32_MAX, sum) : sum;
}

AVX2_INLINE void write_results(const Warp *warp, const Op *op, Row *sums) {
  const Matrix *matrix = op->matrix;
  PtxType type = matrix->layout->fragments[MATRIX_D].type;
  for (unsigned r = 0; type == PTX_S32 && r < matrix->counts[MATRIX_C]; r++) {
    const Row *old = row_of(warp, matrix->registers[MATRIX_C][r]);
    bool saturates = op_has(op, PTX_MOD_SATFINITE);
    EACH_PART(i)
      put(&sums[r], i, ALL_LANES, add_integers(get(&sums[r], i), get(old, i), saturates));
  }
  for (unsigned r = 0; r < matrix->counts[MATRIX_D]; r++) {
    Row *to = row_of(warp, matrix->registers[MATRIX_D][r]);
    if (type == PTX_F16)
      EACH_PART(i)
        put(to, i, ALL_LANES,
            to_halves((Floats)get(&sums[2 * r], i)) | to_halves((Floats)get(&sums[2 * r + 1], i))
                                                          << 16);
    else if (type == PTX_F32)
      EACH_PART(i) put(to, i, ALL_LANES, canonical((Floats)get(&sums[r], i)));
    else
      EACH_PART(i) put(to, i, ALL_LANES, get(&sums[r], i));
  }
}

AVX2 static Step product(Warp *warp, const Op *op, LaneMask lanes) {
  static const Row zeros;
  if (lanes != ALL_LANES) return run_product(warp, op, lanes);
  warp->stacks->meetings = 0;
  const Matrix *matrix = op->matrix;
  const Fragment *of_c = &matrix->layout->fragments[MATRIX_C];
  union {
    Row rows[MAX_ROWS];
    float elements[MATRIX_MAX_ELEMENTS];
  } a, unarranged;
  Floats b[MATRIX_MAX_ELEMENTS / TILE];
  Row sums[MATRIX_MAX_REGISTERS];
  Operands operands = {matrix->layout, a.elements, b, .d = sums};
  widen(warp, matrix, MATRIX_B, unarranged.rows);
  widen(warp, matrix, MATRIX_A, a.rows);
  arrange(matrix->layout, unarranged.elements, b);
  if (of_c->type == PTX_F16) widen(warp, matrix, MATRIX_C, sums);
  for (unsigned r = 0; r < of_c->rows * of_c->columns / WARP_LANES; r++)
    operands.c[r] = of_c->type == PTX_F32   ? row_of(warp, matrix->registers[MATRIX_C][r])
                    : of_c->type == PTX_F16 ? &sums[r]
                                            : &zeros;
  for (unsigned row = 0; row < of_c->rows; row += BAND)
    if (of_c->columns == TILE)
      multiply_band(&operands, row, 0, 1);
    else
      for (unsigned across = 0; across < of_c->columns / TILE; across += 2)
        multiply_band(&operands, row, across, 2);
  write_results(warp, op, sums);
  return STEP_NEXT;
}

AVX2_INLINE __m256d doubles(const Row *row, unsigned i, bool are_upper) {
  __m256i low = (__m256i)get(row, i), high = (__m256i)get(row + 1, i);
  return (__m256d)(are_upper ? _mm256_unpackhi_epi32(low, high) : _mm256_unpacklo_epi32(low, high));
}

/* Doubles have one shape, 8 x 8 x 4. A vector has two lanes of each half of a part, which are
 * two rows of the sum. */
AVX2 static Step product_of_doubles(Warp *warp, const Op *op, LaneMask lanes) {
  enum { DEPTH = 4 };
  if (lanes != ALL_LANES) return run_product(warp, op, lanes);
  warp->stacks->meetings = 0;
  const Matrix *matrix = op->matrix;
  double factors[2][WARP_LANES];
  UNROLLED(f, 2) EACH_PART(i) {
    const Row *row = row_of(warp, matrix->registers[MATRIX_A + f][0]);
    __m256d lower = doubles(row, i, false), upper = doubles(row, i, true);
    _mm256_storeu_pd(&factors[f][PART_LANES * i], _mm256_permute2f128_pd(lower, upper, 0x20));
    _mm256_storeu_pd(&factors[f][PART_LANES * i + 4], _mm256_permute2f128_pd(lower, upper, 0x31));
  }
  const uint16_t *in_a = matrix->layout->holders[MATRIX_A],
                 *in_b = matrix->layout->holders[MATRIX_B];
  __m256d sums[ROW_PARTS][4], b[DEPTH][4], is_nan = {0};
  UNROLLED(k, DEPTH) UNROLLED(v, 4) {
    const uint16_t *at = &in_b[k * TILE + v / 2 + v % 2 * 4];
    b[k][v] = (__m256d){factors[1][at[0]], factors[1][at[2]], factors[1][at[0]], factors[1][at[2]]};
  }
  EACH_PART(i) {
    UNROLLED(v, 4) sums[i][v] = doubles(row_of(warp, matrix->registers[MATRIX_C][v / 2]), i, v % 2);
    UNROLLED(k, DEPTH) {
      const uint16_t *at = &in_a[2 * i * DEPTH + k];
      __m256d a = _mm256_blend_pd(_mm256_set1_pd(factors[0][at[0]]),
                                  _mm256_set1_pd(factors[0][at[DEPTH]]), 0xc);
      UNROLLED(v, 4) sums[i][v] = _mm256_fmadd_pd(a, b[k][v], sums[i][v]);
    }
    UNROLLED(r, 2) {
      is_nan =
          _mm256_or_pd(is_nan, _mm256_cmp_pd(sums[i][2 * r], sums[i][2 * r + 1], _CMP_UNORD_Q));
    }
  }
  if (_mm256_movemask_pd(is_nan)) return run_product(warp, op, lanes);
  UNROLLED(r, 2) EACH_PART(i) {
    Row *to = row_of(warp, matrix->registers[MATRIX_D][r]);
    __m256 lower = (__m256)sums[i][2 * r], upper = (__m256)sums[i][2 * r + 1];
    set(to, i, _mm256_shuffle_ps(lower, upper, 0x88));
    set(to + 1, i, _mm256_shuffle_ps(lower, upper, 0xdd));
  }
  return STEP_NEXT;
}

Handler *vector_product(const Layout *layout) {
  const Fragment *of_d = &layout->fragments[MATRIX_D];
  if (of_d->batch > 1) return NULL;
  return of_d->type == PTX_F64 ? product_of_doubles : product;
}
#else
Handler *vector_product(const Layout *layout) {
  (void)layout;
  return NULL;
}
#endif
