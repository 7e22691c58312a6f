// cuBLAS's level 1, and gemv.
#include <type_traits>

#include "sw/standins/blas.h"

namespace heddle_standin {

enum { THREADS = 256, MOST_BLOCKS = 1024 };
enum Update { AXPY, SCAL, COPY, SWAP };
enum Fold { DOT, NRM2, ASUM, AMAX, AMIN };

// A negative step begins at the far end.
template <class T>
struct Vector {
  Vector(const T *data, int n, long long step)
      : first((T *)data - (step < 0 ? (n - 1) * step : 0)), step(step) {}
  __device__ T &operator[](long long i) const { return first[i * step]; }
  T *first;
  long long step;
};

static unsigned blocks_for(long long threads) {
  return (unsigned)min((threads + THREADS - 1) / THREADS, (long long)MOST_BLOCKS);
}

#define EACH(i, n) \
  for (long long i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)

template <Update what, class T>
__global__ void update(int n, Scalar<T> alpha, Vector<T> x, Vector<T> y) {
  const T factor = alpha.get();
  EACH(i, n) {
    const T value = x[i];
    if (what == SWAP) x[i] = y[i];
    y[i] = what == AXPY ? factor * value + y[i] : what == SCAL ? factor * value : value;
  }
}

template <Update what, class T>
cublasStatus_t run_update(cublasHandle_t handle, int n, const T *alpha, const T *x, int x_step,
                          T *y, int y_step) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (n <= 0 || (what == SCAL && x_step <= 0)) return CUBLAS_STATUS_SUCCESS;
  if (what <= SCAL && !alpha) return CUBLAS_STATUS_INVALID_VALUE;
  return launch(update<what, T>, blocks_for(n), THREADS, handle->stream, n,
                alpha ? scalar_of<T>(*handle, alpha) : Scalar<T>{}, Vector<T>(x, n, x_step),
                Vector<T>(y, n, y_step));
}

// Places count from 1, so that {} stands for no element.
template <class T>
struct Partial {
  T value;
  int place;
};

template <class T>
__device__ Partial<T> join(Fold what, Partial<T> a, Partial<T> b) {
  if (what < AMAX) return {what == NRM2 ? hypot(a.value, b.value) : a.value + b.value, 0};
  if (!a.place || !b.place) return a.place ? a : b;
  if (a.value == b.value) return a.place < b.place ? a : b;
  return (what == AMAX ? b.value > a.value : b.value < a.value) ? b : a;
}

// The first launch leaves each block's part in `parts`. The second, of one block, folds those.
template <class T, class In>
__global__ void fold(Fold what, int n, Vector<In> x, Vector<In> y, Partial<T> *parts,
                     void *result) {
  __shared__ Partial<T> room[THREADS];
  Partial<T> own = {};
  EACH(i, n)
  own = join(
      what, own,
      result ? parts[i] : Partial<T>{what == DOT ? (T)x[i] * (T)y[i] : fabs((T)x[i]), (int)i + 1});
  for (unsigned span = THREADS / 2; span; span /= 2) {
    if (threadIdx.x >= span && threadIdx.x < 2 * span) room[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x < span) own = join(what, own, room[threadIdx.x + span]);
  }
  if (threadIdx.x) return;
  if (!result)
    parts[blockIdx.x] = own;
  else if (what < AMAX)
    *(In *)result = (In)own.value;
  else
    *(int *)result = own.place;
}

template <class In, class Result>
cublasStatus_t run_fold(cublasHandle_t handle, Fold what, int n, const In *x, int x_step,
                        const In *y, int y_step, Result *result) {
  typedef std::conditional_t<__is_same(In, double), double, float> T;
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!result) return CUBLAS_STATUS_INVALID_VALUE;
  if (n < 0 || (what != DOT && x_step <= 0)) n = 0;
  const cudaStream_t stream = handle->stream;
  const bool to_host = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
  const int blocks = (int)max(blocks_for(n), 1U);
  const Vector<In> xs(x, n, x_step), ys(y, n, y_step);
  Partial<T> *parts;
  if (cudaMallocAsync((void **)&parts, (MOST_BLOCKS + 1) * sizeof *parts, stream))
    return CUBLAS_STATUS_ALLOC_FAILED;
  void *last = to_host ? (void *)(parts + MOST_BLOCKS) : result;
  bool failed =
      launch(fold<T, In>, blocks, THREADS, stream, what, n, xs, ys, parts, (void *)nullptr) ||
      launch(fold<T, In>, 1, THREADS, stream, what, blocks, xs, ys, parts, last) ||
      (to_host && (cudaMemcpyAsync(result, last, sizeof *result, cudaMemcpyDeviceToHost, stream) ||
                   cudaStreamSynchronize(stream)));
  return cudaFreeAsync(parts, stream) || failed ? CUBLAS_STATUS_EXECUTION_FAILED
                                                : CUBLAS_STATUS_SUCCESS;
}

// `lanes` threads share a row: a warp where its elements are neighbours, else one.
template <class T, int lanes>
__global__ void gemv(int rows, int columns, Scalar<T> alpha, const T *a, long long ld, Vector<T> x,
                     Scalar<T> beta, Vector<T> y) {
  const T of_product = alpha.get(), of_old = beta.get();
  EACH(i, (long long)rows * lanes) {
    const long long row = i / lanes;
    T sum = 0;
    for (long long k = i % lanes; k < columns && of_product != 0; k += lanes)
      sum += a[lanes > 1 ? row * ld + k : k * ld + row] * x[k];
    for (int span = lanes / 2; span; span /= 2) sum += __shfl_xor_sync(~0U, sum, span);
    if (i % lanes == 0) y[row] = of_product * sum + (of_old != 0 ? of_old * y[row] : 0);
  }
}

template <class T>
cublasStatus_t run_gemv(cublasHandle_t handle, cublasOperation_t op, int m, int n, const T *alpha,
                        const T *a, int lda, const T *x, int x_step, const T *beta, T *y,
                        int y_step) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if ((unsigned)op > CUBLAS_OP_C || m < 0 || n < 0 || lda < max(m, 1) || !x_step || !y_step ||
      !alpha || !beta)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (!m || !n) return CUBLAS_STATUS_SUCCESS;
  const int rows = op ? n : m, columns = op ? m : n;
  return launch(op ? gemv<T, 32> : gemv<T, 1>, blocks_for(rows * (op ? 32LL : 1)), THREADS,
                handle->stream, rows, columns, scalar_of<T>(*handle, alpha), a, (long long)lda,
                Vector<T>(x, columns, x_step), scalar_of<T>(*handle, beta),
                Vector<T>(y, rows, y_step));
}

}  // namespace heddle_standin

using namespace heddle_standin;

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType x_type,
                           int x_step, const void *y, cudaDataType y_type, int y_step, void *result,
                           cudaDataType result_type, cudaDataType sum_type) {
  if (y_type != x_type || result_type != x_type ||
      sum_type != (x_type == CUDA_R_64F ? CUDA_R_64F : CUDA_R_32F))
    return CUBLAS_STATUS_NOT_SUPPORTED;
#define FORM(type, T)          \
  if (x_type == CUDA_R_##type) \
    return run_fold(handle, DOT, n, (const T *)x, x_step, (const T *)y, y_step, (T *)result);
  FORM(16F, half)
  FORM(16BF, nv_bfloat16)
  FORM(32F, float)
  FORM(64F, double)
#undef FORM
  unsupported("a dot product of the type", x_type);
}

#define FOLD(name, what, T, Result)                                                         \
  cublasStatus_t name(cublasHandle_t handle, int n, const T *x, int step, Result *result) { \
    return run_fold(handle, what, n, x, step, x, step, result);                             \
  }

#define CALLS(X, I, T)                                                                           \
  cublasStatus_t cublas##X##gemv_v2(cublasHandle_t handle, cublasOperation_t op, int m, int n,   \
                                    const T *alpha, const T *a, int lda, const T *x, int x_step, \
                                    const T *beta, T *y, int y_step) {                           \
    return run_gemv(handle, op, m, n, alpha, a, lda, x, x_step, beta, y, y_step);                \
  }                                                                                              \
  cublasStatus_t cublas##X##axpy_v2(cublasHandle_t handle, int n, const T *alpha, const T *x,    \
                                    int x_step, T *y, int y_step) {                              \
    return run_update<AXPY>(handle, n, alpha, x, x_step, y, y_step);                             \
  }                                                                                              \
  cublasStatus_t cublas##X##scal_v2(cublasHandle_t handle, int n, const T *alpha, T *x,          \
                                    int step) {                                                  \
    return run_update<SCAL>(handle, n, alpha, x, step, x, step);                                 \
  }                                                                                              \
  cublasStatus_t cublas##X##copy_v2(cublasHandle_t handle, int n, const T *x, int x_step, T *y,  \
                                    int y_step) {                                                \
    return run_update<COPY, T>(handle, n, nullptr, x, x_step, y, y_step);                        \
  }                                                                                              \
  cublasStatus_t cublas##X##swap_v2(cublasHandle_t handle, int n, T *x, int x_step, T *y,        \
                                    int y_step) {                                                \
    return run_update<SWAP, T>(handle, n, nullptr, x, x_step, y, y_step);                        \
  }                                                                                              \
  cublasStatus_t cublas##X##dot_v2(cublasHandle_t handle, int n, const T *x, int x_step,         \
                                   const T *y, int y_step, T *result) {                          \
    return run_fold(handle, DOT, n, x, x_step, y, y_step, result);                               \
  }                                                                                              \
  FOLD(cublas##X##nrm2_v2, NRM2, T, T)                                                           \
  FOLD(cublas##X##asum_v2, ASUM, T, T)                                                           \
  FOLD(cublas##I##amax_v2, AMAX, T, int)                                                         \
  FOLD(cublas##I##amin_v2, AMIN, T, int)
CALLS(S, Is, float)
CALLS(D, Id, double)
