// cuBLAS's calls for products of matrices, each put as one Product.
#include <algorithm>

#include "sw/standins/blas.h"

using namespace heddle_standin;

static Matrix matrix(const void *data, cudaDataType type, int ld, long long stride, bool is_list,
                     cublasOperation_t op = CUBLAS_OP_N) {
  return {data, type, op ? ld : 1, op ? 1 : ld, stride, is_list};
}

static cublasStatus_t any_product(HEDDLE_GEMM_STRIDED_EX, cublasComputeType_t compute, bool lists) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if ((unsigned)op_a > CUBLAS_OP_C || (unsigned)op_b > CUBLAS_OP_C ||
      lda < std::max(1, op_a ? k : m) || ldb < std::max(1, op_b ? n : k) || ldc < std::max(1, m))
    return CUBLAS_STATUS_INVALID_VALUE;
  const Matrix result = matrix(c, c_type, ldc, c_stride, lists);
  return multiply(*handle,
                  {m,
                   n,
                   k,
                   count,
                   matrix(a, a_type, lda, a_stride, lists, op_a),
                   matrix(b, b_type, ldb, b_stride, lists, op_b),
                   result,
                   result,
                   {},
                   {},
                   CUBLASLT_EPILOGUE_DEFAULT},
                  compute, alpha, beta);
}

#define SHAPE handle, op_a, op_b, m, n, k

cublasStatus_t cublasGemmStridedBatchedEx(HEDDLE_GEMM_STRIDED_EX, cublasComputeType_t compute,
                                          cublasGemmAlgo_t) {
  return any_product(SHAPE, alpha, a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c,
                     c_type, ldc, c_stride, count, compute, false);
}

cublasStatus_t cublasGemmBatchedEx(HEDDLE_GEMM_BATCHED_EX, cublasComputeType_t compute,
                                   cublasGemmAlgo_t) {
  return any_product(SHAPE, alpha, a, a_type, lda, 0, b, b_type, ldb, 0, beta, (void *)c, c_type,
                     ldc, 0, count, compute, true);
}

cublasStatus_t cublasGemmEx(HEDDLE_GEMM_EX, cublasComputeType_t compute, cublasGemmAlgo_t) {
  return any_product(SHAPE, alpha, a, a_type, lda, 0, b, b_type, ldb, 0, beta, c, c_type, ldc, 0, 1,
                     compute, false);
}

cublasStatus_t cublasSgemmEx(HEDDLE_GEMM, const float *alpha, const void *a, cudaDataType a_type,
                             int lda, const void *b, cudaDataType b_type, int ldb,
                             const float *beta, void *c, cudaDataType c_type, int ldc) {
  return cublasGemmEx(SHAPE, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

#define PRODUCTS(gemm, X, T, type)                                                                \
  cublasStatus_t gemm(HEDDLE_GEMM, const T *alpha, const T *a, int lda, const T *b, int ldb,      \
                      const T *beta, T *c, int ldc) {                                             \
    return cublas##X##gemmStridedBatched(SHAPE, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1); \
  }                                                                                               \
  cublasStatus_t cublas##X##gemmBatched(HEDDLE_GEMM, const T *alpha, const T *const *a, int lda,  \
                                        const T *const *b, int ldb, const T *beta, T *const *c,   \
                                        int ldc, int count) {                                     \
    return any_product(SHAPE, alpha, a, CUDA_R_##type, lda, 0, b, CUDA_R_##type, ldb, 0, beta,    \
                       (void *)c, CUDA_R_##type, ldc, 0, count, CUBLAS_COMPUTE_##type, true);     \
  }                                                                                               \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                   \
      HEDDLE_GEMM, const T *alpha, const T *a, int lda, long long a_stride, const T *b, int ldb,  \
      long long b_stride, const T *beta, T *c, int ldc, long long c_stride, int count) {          \
    return any_product(SHAPE, alpha, a, CUDA_R_##type, lda, a_stride, b, CUDA_R_##type, ldb,      \
                       b_stride, beta, c, CUDA_R_##type, ldc, c_stride, count,                    \
                       CUBLAS_COMPUTE_##type, false);                                             \
  }
PRODUCTS(cublasSgemm, S, float, 32F)
PRODUCTS(cublasDgemm, D, double, 64F)
PRODUCTS(cublasHgemm, H, __half, 16F)
