/* What the kernels for products of matrices share. A block makes a tile of the result. */
#pragma once

#include "sw/standins/blas.h"

namespace heddle_standin {

enum { TILE = 64 };

template <class T>
__device__ T *element(const Matrix &matrix, unsigned item, int row, int column) {
  T *first =
      matrix.is_list ? ((T *const *)matrix.data)[item] : (T *)matrix.data + item * matrix.batch;
  return first + row * matrix.row + column * matrix.column;
}

template <class Out>
__device__ float finish(const Product &p, unsigned item, int row, int column, float x) {
  if (p.epilogue & CUBLASLT_EPILOGUE_BIAS) x += (float)*element<Out>(p.bias, item, row, 0);
  if (p.epilogue & CUBLASLT_EPILOGUE_RELU) return fmaxf(x, 0);
  if (p.epilogue < CUBLASLT_EPILOGUE_GELU) return x;
  const bool is_gradient = p.epilogue == CUBLASLT_EPILOGUE_DGELU;
  float at = x;
  if (is_gradient)
    at = (float)*element<Out>(p.auxiliary, item, row, column);
  else if (p.epilogue >= CUBLASLT_EPILOGUE_GELU_AUX)
    *element<Out>(p.auxiliary, item, row, column) = (Out)x;
  const float root = 0.7978845608f, cubic = 0.044715f, t = tanhf(root * at * (1 + cubic * at * at));
  const float slope = is_gradient ? at * (1 - t * t) * root * (1 + 3 * cubic * at * at) : 0;
  return x * (1 + t + slope) / 2;
}

/* `value` is alpha a b. */
template <class Out, class Scale, class Sum>
__device__ void store_result(const Product &p, unsigned item, int row, int column, Sum value,
                             Sum of_old) {
  if (row >= p.m || column >= p.n) return;
  if (of_old != 0) value += of_old * (Sum)*element<Out>(p.c, item, row, column);
  if constexpr (__is_same(Sum, float) && __is_same(Scale, float))
    value = finish<Out>(p, item, row, column, value);
  *element<Out>(p.d, item, row, column) = (Out)value;
}

/* The first row and column of the block's tile. */
inline __device__ int2 corner_of(const Product &p) {
  const int down = (p.m + TILE - 1) / TILE;
  return {(int)blockIdx.x % down * TILE, (int)blockIdx.x / down * TILE};
}

template <class Scale>
cublasStatus_t launch_tiles(void (*kernel)(Product, Scalar<Scale>, Scalar<Scale>), int threads,
                            const cublasContext &context, const Product &p, const void *alpha,
                            const void *beta) {
  const dim3 grid((p.m + TILE - 1) / TILE * ((p.n + TILE - 1) / TILE), min(p.count, 65535));
  return launch(kernel, grid, threads, context.stream, p, scalar_of<Scale>(context, alpha),
                scalar_of<Scale>(context, beta));
}

/* For a function with `p` and `compute`: whether the product has these types. */
#define IS_FORM(how, in, out)                                               \
  (family_of(compute) == CUBLAS_COMPUTE_##how && p.a.type == CUDA_R_##in && \
   p.d.type == CUDA_R_##out)

/* As multiply; or CUBLAS_STATUS_NOT_SUPPORTED, if the GPU's tensor cores cannot or may not. */
cublasStatus_t multiply_on_tensor_cores(const cublasContext &context, const Product &p,
                                        cublasComputeType_t compute, const void *alpha,
                                        const void *beta);

}  // namespace heddle_standin
