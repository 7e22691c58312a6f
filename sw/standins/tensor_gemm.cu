// Products of matrices on the tensor cores: halves, bfloat16, and floats as tf32.
#include <mma.h>

#include "sw/standins/gemm.h"

namespace heddle_standin {

using namespace nvcuda::wmma;

// Each of a block's four warps makes two by two fragments of SIDE by SIDE results.
enum { SIDE = 16, SPAN = 2 * SIDE, THREADS = 128, PIECES = 4 };

// Sixteen bytes of a matrix, which one access moves.
template <class In>
struct __align__(16) Piece {
  enum { COUNT = 16 / sizeof(In) };
  In element[COUNT];
};

// PIECES of terms for each row of a, or column of b. One more keeps lines in different banks.
template <class In>
using Terms = Piece<In>[TILE][PIECES + 1];

// Reads the `count` elements that exist, `step` apart.
template <class In>
__device__ Piece<In> read_piece(const In *from, long long step, int count) {
  Piece<In> piece;
  if (step == 1 && count >= piece.COUNT && (size_t)from % sizeof piece == 0) {
    piece = __builtin_bit_cast(Piece<In>, *(const uint4 *)from);
  } else {
    for (int i = 0; i < piece.COUNT; i++) piece.element[i] = i < count ? from[i * step] : In(0.0f);
  }
  if constexpr (__is_same(In, float))
    for (float &element : piece.element) element = __float_to_tf32(element);
  return piece;
}

// Pieces are read along whichever side lies together in memory.
template <class In>
__device__ void stage(Terms<In> &terms, const In *from, long long across, long long along,
                      int width, int depth) {
  enum { COUNT = Piece<In>::COUNT, DEPTH = PIECES * COUNT };
  for (unsigned first = 0; first < TILE * PIECES; first += THREADS) {
    const unsigned i = first + threadIdx.x;
    if (along == 1) {
      const int x = i / PIECES, term = i % PIECES * COUNT;
      terms[x][i % PIECES] = read_piece(from + x * across + term, 1, x < width ? depth - term : 0);
    } else {
      const int x = i / DEPTH * COUNT, term = i % DEPTH;
      const Piece<In> piece =
          read_piece(from + x * across + term * along, across, term < depth ? width - x : 0);
      for (int n = 0; n < COUNT; n++) ((In *)terms[x + n])[term] = piece.element[n];
    }
  }
}

template <class In, class Factor, class Out, class Scale>
__global__ void __launch_bounds__(THREADS)
    tensor_gemm(Product p, Scalar<Scale> alpha, Scalar<Scale> beta) {
  enum { COUNT = Piece<In>::COUNT, K = 2 * COUNT, LINE = (PIECES + 1) * COUNT, COLUMN = TILE + 4 };
  __shared__ __align__(32) char room[sizeof(float[TILE][COLUMN])];
  Terms<In> &a = ((Terms<In> *)room)[0], &b = ((Terms<In> *)room)[1];
  float(*results)[COLUMN] = (float(*)[COLUMN])room;
  const auto [top, left] = corner_of(p);
  const int x = threadIdx.x / 32 % 2 * SPAN, y = threadIdx.x / 64 * SPAN;
  const float of_product = (float)alpha.get(), of_old = (float)beta.get();
  for (unsigned item = blockIdx.y; item < (unsigned)p.count; item += gridDim.y) {
    fragment<accumulator, SIDE, SIDE, K, float> sums[4];
    for (auto &sum : sums) fill_fragment(sum, 0);
    const In *first_a = element<In>(p.a, item, top, 0), *first_b = element<In>(p.b, item, 0, left);
    for (int k = 0; k < p.k && of_product != 0; k += PIECES * COUNT) {
      stage(a, first_a + k * p.a.column, p.a.row, p.a.column, p.m - top, p.k - k);
      stage(b, first_b + k * p.b.row, p.b.column, p.b.row, p.n - left, p.k - k);
      __syncthreads();
#pragma unroll
      for (int piece = 0; piece < PIECES; piece += K / COUNT) {
        fragment<matrix_a, SIDE, SIDE, K, Factor, row_major> rows[2];
        fragment<matrix_b, SIDE, SIDE, K, Factor, col_major> columns[2];
#pragma unroll
        for (int i = 0; i < 2; i++) {
          load_matrix_sync(rows[i], a[x + i * SIDE][piece].element, LINE);
          load_matrix_sync(columns[i], b[y + i * SIDE][piece].element, LINE);
        }
#pragma unroll
        for (int i = 0; i < 4; i++) mma_sync(sums[i], rows[i % 2], columns[i / 2], sums[i]);
      }
      __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
      store_matrix_sync(&results[y + i / 2 * SIDE][x + i % 2 * SIDE], sums[i], COLUMN,
                        mem_col_major);
    __syncthreads();
#pragma unroll 1
    for (int i = threadIdx.x; i < TILE * TILE; i += THREADS)
      store_result<Out, Scale>(p, item, top + i % TILE, left + i / TILE,
                               of_product * results[i / TILE][i % TILE], of_old);
    __syncthreads();
  }
}

cublasStatus_t multiply_on_tensor_cores(const cublasContext &context, const Product &p,
                                        cublasComputeType_t compute, const void *alpha,
                                        const void *beta) {
  const bool is_fast = compute >= CUBLAS_COMPUTE_32F_FAST_16F;
  const bool is_pedantic =
      context.math_mode == CUBLAS_PEDANTIC_MATH || (!is_fast && compute != family_of(compute));
  cudaDeviceProp device;
  if (is_pedantic || cudaGetDeviceProperties(&device, 0)) return CUBLAS_STATUS_NOT_SUPPORTED;
#define FORM(since, how, in, In, Factor, out, Out, Scale)          \
  if (device.heddleArchitecture >= since && IS_FORM(how, in, out)) \
    return launch_tiles(tensor_gemm<In, Factor, Out, Scale>, THREADS, context, p, alpha, beta);
  FORM(70, 16F, 16F, half, half, 16F, half, half)
  FORM(70, 32F, 16F, half, half, 16F, half, float)
  FORM(70, 32F, 16F, half, half, 32F, float, float)
  FORM(80, 32F, 16BF, nv_bfloat16, nv_bfloat16, 16BF, nv_bfloat16, float)
  FORM(80, 32F, 16BF, nv_bfloat16, nv_bfloat16, 32F, float, float)
  if (is_fast || context.math_mode == CUBLAS_TF32_TENSOR_OP_MATH)
    FORM(80, 32F, 32F, float, precision::tf32, 32F, float, float)
#undef FORM
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

}  // namespace heddle_standin
