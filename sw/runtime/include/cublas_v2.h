/* The part of cuBLAS that has stand-ins. Names, numbers and symbols are those of CUDA 13. */
#pragma once

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#endif

/* Programs test this to learn that this header was included. */
#define CUBLAS_API_H_

#define HEDDLE_BLAS_STATUSES(X)         \
  X(CUBLAS_STATUS_SUCCESS, 0)           \
  X(CUBLAS_STATUS_NOT_INITIALIZED, 1)   \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3)      \
  X(CUBLAS_STATUS_INVALID_VALUE, 7)     \
  X(CUBLAS_STATUS_ARCH_MISMATCH, 8)     \
  X(CUBLAS_STATUS_MAPPING_ERROR, 11)    \
  X(CUBLAS_STATUS_EXECUTION_FAILED, 13) \
  X(CUBLAS_STATUS_INTERNAL_ERROR, 14)   \
  X(CUBLAS_STATUS_NOT_SUPPORTED, 15)    \
  X(CUBLAS_STATUS_LICENSE_ERROR, 16)
#define HEDDLE_NUMBERED(name, number) name = number,
typedef enum { HEDDLE_BLAS_STATUSES(HEDDLE_NUMBERED) } cublasStatus_t;
#undef HEDDLE_NUMBERED

typedef struct cublasContext *cublasHandle_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99
} cublasGemmAlgo_t;
typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSgemm cublasSgemm_v2
#define cublasDgemm cublasDgemm_v2
#define cublasSgemv cublasSgemv_v2
#define cublasDgemv cublasDgemv_v2
#define cublasSaxpy cublasSaxpy_v2
#define cublasDaxpy cublasDaxpy_v2
#define cublasSscal cublasSscal_v2
#define cublasDscal cublasDscal_v2
#define cublasScopy cublasScopy_v2
#define cublasDcopy cublasDcopy_v2
#define cublasSswap cublasSswap_v2
#define cublasDswap cublasDswap_v2
#define cublasSdot cublasSdot_v2
#define cublasDdot cublasDdot_v2
#define cublasSnrm2 cublasSnrm2_v2
#define cublasDnrm2 cublasDnrm2_v2
#define cublasSasum cublasSasum_v2
#define cublasDasum cublasDasum_v2
#define cublasIsamax cublasIsamax_v2
#define cublasIdamax cublasIdamax_v2
#define cublasIsamin cublasIsamin_v2
#define cublasIdamin cublasIdamin_v2

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *room, size_t bytes);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetVector(int n, int size, const void *from, int from_step, void *to,
                               int to_step);
cublasStatus_t cublasGetVector(int n, int size, const void *from, int from_step, void *to,
                               int to_step);
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *from, int from_ld,
                               void *to, int to_ld);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *from, int from_ld,
                               void *to, int to_ld);

/* How every product's arguments begin. */
#define HEDDLE_GEMM \
  cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k

#define HEDDLE_PRODUCTS(gemm, X, T)                                                              \
  cublasStatus_t gemm(HEDDLE_GEMM, const T *alpha, const T *a, int lda, const T *b, int ldb,     \
                      const T *beta, T *c, int ldc);                                             \
  cublasStatus_t cublas##X##gemmBatched(HEDDLE_GEMM, const T *alpha, const T *const *a, int lda, \
                                        const T *const *b, int ldb, const T *beta, T *const *c,  \
                                        int ldc, int count);                                     \
  cublasStatus_t cublas##X##gemmStridedBatched(                                                  \
      HEDDLE_GEMM, const T *alpha, const T *a, int lda, long long a_stride, const T *b, int ldb, \
      long long b_stride, const T *beta, T *c, int ldc, long long c_stride, int count);
HEDDLE_PRODUCTS(cublasSgemm, S, float)
HEDDLE_PRODUCTS(cublasDgemm, D, double)
#ifdef __cplusplus
HEDDLE_PRODUCTS(cublasHgemm, H, __half)
#endif
#undef HEDDLE_PRODUCTS

cublasStatus_t cublasSgemmEx(HEDDLE_GEMM, const float *alpha, const void *a, cudaDataType a_type,
                             int lda, const void *b, cudaDataType b_type, int ldb,
                             const float *beta, void *c, cudaDataType c_type, int ldc);

#define HEDDLE_GEMM_EX                                                                        \
  HEDDLE_GEMM, const void *alpha, const void *a, cudaDataType a_type, int lda, const void *b, \
      cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type, int ldc
#define HEDDLE_GEMM_BATCHED_EX                                                              \
  HEDDLE_GEMM, const void *alpha, const void *const *a, cudaDataType a_type, int lda,       \
      const void *const *b, cudaDataType b_type, int ldb, const void *beta, void *const *c, \
      cudaDataType c_type, int ldc, int count
#define HEDDLE_GEMM_STRIDED_EX                                                                     \
  HEDDLE_GEMM, const void *alpha, const void *a, cudaDataType a_type, int lda, long long a_stride, \
      const void *b, cudaDataType b_type, int ldb, long long b_stride, const void *beta, void *c,  \
      cudaDataType c_type, int ldc, long long c_stride, int count
cublasStatus_t cublasGemmEx(HEDDLE_GEMM_EX, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmBatchedEx(HEDDLE_GEMM_BATCHED_EX, cublasComputeType_t compute,
                                   cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(HEDDLE_GEMM_STRIDED_EX, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm);

#define HEDDLE_VECTOR_CALLS(X, I, T)                                                               \
  cublasStatus_t cublas##X##gemv_v2(cublasHandle_t handle, cublasOperation_t op, int m, int n,     \
                                    const T *alpha, const T *a, int lda, const T *x, int x_step,   \
                                    const T *beta, T *y, int y_step);                              \
  cublasStatus_t cublas##X##axpy_v2(cublasHandle_t handle, int n, const T *alpha, const T *x,      \
                                    int x_step, T *y, int y_step);                                 \
  cublasStatus_t cublas##X##scal_v2(cublasHandle_t handle, int n, const T *alpha, T *x, int step); \
  cublasStatus_t cublas##X##copy_v2(cublasHandle_t handle, int n, const T *x, int x_step, T *y,    \
                                    int y_step);                                                   \
  cublasStatus_t cublas##X##swap_v2(cublasHandle_t handle, int n, T *x, int x_step, T *y,          \
                                    int y_step);                                                   \
  cublasStatus_t cublas##X##dot_v2(cublasHandle_t handle, int n, const T *x, int x_step,           \
                                   const T *y, int y_step, T *result);                             \
  cublasStatus_t cublas##X##nrm2_v2(cublasHandle_t handle, int n, const T *x, int step,            \
                                    T *result);                                                    \
  cublasStatus_t cublas##X##asum_v2(cublasHandle_t handle, int n, const T *x, int step,            \
                                    T *result);                                                    \
  cublasStatus_t cublas##I##amax_v2(cublasHandle_t handle, int n, const T *x, int step,            \
                                    int *result);                                                  \
  cublasStatus_t cublas##I##amin_v2(cublasHandle_t handle, int n, const T *x, int step,            \
                                    int *result);
HEDDLE_VECTOR_CALLS(S, Is, float)
HEDDLE_VECTOR_CALLS(D, Id, double)
#undef HEDDLE_VECTOR_CALLS

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType x_type,
                           int x_step, const void *y, cudaDataType y_type, int y_step, void *result,
                           cudaDataType result_type, cudaDataType sum_type);

#define HEDDLE_MATRIX_CALLS(X, T)                                                                  \
  cublasStatus_t cublas##X##geam(cublasHandle_t handle, cublasOperation_t op_a,                    \
                                 cublasOperation_t op_b, int m, int n, const T *alpha, const T *a, \
                                 int lda, const T *beta, const T *b, int ldb, T *c, int ldc);      \
  cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, T *const *list, int ld,     \
                                         int *pivots, int *info, int count);
HEDDLE_MATRIX_CALLS(S, float)
HEDDLE_MATRIX_CALLS(D, double)
#undef HEDDLE_MATRIX_CALLS

#ifdef __cplusplus
}

/* Before CUDA 11 a type of number said how to compute, and C++ may still do so. */
namespace __heddle {
inline cublasComputeType_t computed_as(cudaDataType type) {
  return type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
         : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                              : CUBLAS_COMPUTE_32F;
}
}  // namespace __heddle

inline cublasStatus_t cublasGemmEx(HEDDLE_GEMM_EX, cudaDataType type, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                      c_type, ldc, __heddle::computed_as(type), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx(HEDDLE_GEMM_BATCHED_EX, cudaDataType type,
                                          cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb,
                             beta, c, c_type, ldc, count, __heddle::computed_as(type), algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(HEDDLE_GEMM_STRIDED_EX, cudaDataType type,
                                                 cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, a_stride, b,
                                    b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride, count,
                                    __heddle::computed_as(type), algorithm);
}
#endif
