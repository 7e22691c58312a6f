// Products of matrices without tensor cores, and the choice of a kernel.
#include "sw/standins/gemm.h"

namespace heddle_standin {

// A block makes TILE by TILE results, PART by PART to a thread, from DEPTH terms at a time.
enum { PART = 4, DEPTH = 16, SIDE = TILE / PART, THREADS = SIDE * SIDE };
static_assert(SIDE <= DEPTH, "a tile of terms also holds a part of the results");

// Neighbouring threads take elements that are neighbours in memory.
template <class In, class Sum>
__device__ void stage(Sum (*tile)[TILE + PART], const In *from, long long across, long long along,
                      int width, int depth) {
  for (int i = threadIdx.x; i < TILE * DEPTH; i += THREADS) {
    int x = across == 1 ? i % TILE : i / DEPTH, term = across == 1 ? i / TILE : i % DEPTH;
    tile[term][x] = x < width && term < depth ? (Sum)from[x * across + term * along] : Sum(0);
  }
}

template <class In, class Out, class Sum, class Scale>
__global__ void __launch_bounds__(THREADS)
    gemm(Product p, Scalar<Scale> alpha, Scalar<Scale> beta) {
  __shared__ __align__(16) Sum a[DEPTH][TILE + PART], b[DEPTH][TILE + PART];
  const auto [top, left] = corner_of(p);
  const int x = threadIdx.x % SIDE * PART, y = threadIdx.x / SIDE * PART;
  const Sum of_product = (Sum)alpha.get(), of_old = (Sum)beta.get();
  for (unsigned item = blockIdx.y; item < (unsigned)p.count; item += gridDim.y) {
    Sum sums[PART][PART] = {};
    for (int k = 0; k < p.k && of_product != 0; k += DEPTH) {
      stage(a, element<In>(p.a, item, top, k), p.a.row, p.a.column, p.m - top, p.k - k);
      stage(b, element<In>(p.b, item, k, left), p.b.column, p.b.row, p.n - left, p.k - k);
      __syncthreads();
#pragma unroll 4
      for (int term = 0; term < DEPTH; term++)
        for (int j = 0; j < PART; j++)
          for (int i = 0; i < PART; i++) sums[j][i] += a[term][x + i] * b[term][y + j];
      __syncthreads();
    }
    // The results pass through shared memory, so that a warp stores them in order.
#pragma unroll
    for (int j = 0; j < PART; j++) {
      for (int i = 0; i < PART; i++) a[y / PART][x + i] = of_product * sums[j][i];
      __syncthreads();
#pragma unroll 1
      for (int i = threadIdx.x; i < SIDE * TILE; i += THREADS)
        store_result<Out, Scale>(p, item, top + i % TILE, left + i / TILE * PART + j,
                                 a[i / TILE][i % TILE], of_old);
      __syncthreads();
    }
  }
}

cublasStatus_t multiply(const cublasContext &context, const Product &p, cublasComputeType_t compute,
                        const void *alpha, const void *beta) {
  if (p.m < 0 || p.n < 0 || p.k < 0 || p.count < 0 || !alpha || !beta)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (!p.m || !p.n || !p.count) return CUBLAS_STATUS_SUCCESS;
  if (p.a.type != p.b.type || p.c.type != p.d.type) return CUBLAS_STATUS_NOT_SUPPORTED;
  if (family_of(compute) != CUBLAS_COMPUTE_32F && p.epilogue != CUBLASLT_EPILOGUE_DEFAULT)
    unsupported("an epilogue with the compute type", compute);
  const cublasStatus_t status = multiply_on_tensor_cores(context, p, compute, alpha, beta);
  if (status != CUBLAS_STATUS_NOT_SUPPORTED) return status;
#define FORM(how, in, In, out, Out, Sum, Scale) \
  if (IS_FORM(how, in, out))                    \
    return launch_tiles(gemm<In, Out, Sum, Scale>, THREADS, context, p, alpha, beta);
  FORM(32F, 32F, float, 32F, float, float, float)
  FORM(64F, 64F, double, 64F, double, double, double)
  FORM(16F, 16F, half, 16F, half, float, half)
  FORM(32F, 16F, half, 16F, half, float, float)
  FORM(32F, 16F, half, 32F, float, float, float)
  FORM(32F, 16BF, nv_bfloat16, 16BF, nv_bfloat16, float, float)
  FORM(32F, 16BF, nv_bfloat16, 32F, float, float, float)
  FORM(32F, 8I, signed char, 32F, float, float, float)
  FORM(32I, 8I, signed char, 32I, int, int, int)
#undef FORM
  unsupported("this output and compute type with the input type", p.a.type);
}

}  // namespace heddle_standin
