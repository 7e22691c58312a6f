// What cuBLAS adds to BLAS: sums and transposes of matrices, and LU factors of small ones.
#include "sw/standins/blas.h"

namespace heddle_standin {

enum { SIDE = 16, MOST_BLOCKS = 65535, LANES = 32 };

template <class T>
struct Term {
  Scalar<T> factor;
  const T *data;
  long long ld;
  cublasOperation_t op;

  // A matrix whose factor is 0 need not exist.
  __device__ T at(long long row, long long column) const {
    const T scale = factor.get();
    return scale == 0 ? 0 : scale * data[op ? row * ld + column : column * ld + row];
  }
};

template <class T>
__global__ void geam(int m, int n, Term<T> a, Term<T> b, T *c, long long ldc) {
  const long long row = blockIdx.x * SIDE + threadIdx.x;
  for (long long column = blockIdx.y * SIDE + threadIdx.y; row < m && column < n;
       column += gridDim.y * SIDE)
    c[column * ldc + row] = a.at(row, column) + b.at(row, column);
}

template <class T>
cublasStatus_t run_geam(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                        int m, int n, const T *alpha, const T *a, int lda, const T *beta,
                        const T *b, int ldb, T *c, int ldc) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if ((unsigned)op_a > CUBLAS_OP_C || (unsigned)op_b > CUBLAS_OP_C || m < 0 || n < 0 || !alpha ||
      !beta || lda < max(op_a ? n : m, 1) || ldb < max(op_b ? n : m, 1) || ldc < max(m, 1) ||
      (c == a && (op_a || lda != ldc)) || (c == b && (op_b || ldb != ldc)))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (!m || !n) return CUBLAS_STATUS_SUCCESS;
  const dim3 grid((m - 1) / SIDE + 1, min((n - 1) / SIDE + 1, (int)MOST_BLOCKS));
  return launch(geam<T>, grid, dim3(SIDE, SIDE), handle->stream, m, n,
                Term<T>{scalar_of<T>(*handle, alpha), a, lda, op_a},
                Term<T>{scalar_of<T>(*handle, beta), b, ldb, op_b}, c, (long long)ldc);
}

// A warp factors a matrix. As in LAPACK, rows count from 1, and `info` names the first zero pivot.
template <class T>
__global__ void getrf(int n, T *const *list, long long ld, int *pivots, int *info) {
  T *a = list[blockIdx.x];
  int singular = 0;
  for (int k = 0; k < n; k++) {
    T *column = a + k * ld;
    int best = k;
    for (int i = k + 1; pivots && i < n; i++)
      if (fabs(column[i]) > fabs(column[best])) best = i;
    const T pivot = column[best];
    if (pivots && !threadIdx.x) pivots[(size_t)blockIdx.x * n + k] = best + 1;
    if (pivot == 0 && !singular) singular = k + 1;
    __syncwarp();
    for (int j = threadIdx.x; j < n; j += LANES) {
      const T upper = a[j * ld + k];
      a[j * ld + k] = a[j * ld + best];
      a[j * ld + best] = upper;
    }
    __syncwarp();
    for (int i = k + 1 + threadIdx.x; pivot != 0 && i < n; i += LANES) {
      const T factor = column[i] /= pivot;
      for (int j = k + 1; j < n; j++) a[j * ld + i] -= factor * a[j * ld + k];
    }
    __syncwarp();
  }
  if (info && !threadIdx.x) info[blockIdx.x] = singular;
}

template <class T>
cublasStatus_t run_getrf(cublasHandle_t handle, int n, T *const *list, int ld, int *pivots,
                         int *info, int count) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (n < 0 || count < 0 || ld < max(n, 1)) return CUBLAS_STATUS_INVALID_VALUE;
  if (!n || !count) return CUBLAS_STATUS_SUCCESS;
  return launch(getrf<T>, count, LANES, handle->stream, n, list, (long long)ld, pivots, info);
}

}  // namespace heddle_standin

using namespace heddle_standin;

#define CALLS(X, T)                                                                                \
  cublasStatus_t cublas##X##geam(cublasHandle_t handle, cublasOperation_t op_a,                    \
                                 cublasOperation_t op_b, int m, int n, const T *alpha, const T *a, \
                                 int lda, const T *beta, const T *b, int ldb, T *c, int ldc) {     \
    return run_geam(handle, op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc);                \
  }                                                                                                \
  cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, T *const *list, int ld,     \
                                         int *pivots, int *info, int count) {                      \
    return run_getrf(handle, n, list, ld, pivots, info, count);                                    \
  }
CALLS(S, float)
CALLS(D, double)
