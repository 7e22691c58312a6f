// cuBLAS's handle, and its copies to and from the device.
#include "sw/standins/blas.h"

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  if (!handle) return CUBLAS_STATUS_INVALID_VALUE;
  *handle = (cublasHandle_t)calloc(1, sizeof **handle);
  return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  free(handle);
  return CUBLAS_STATUS_SUCCESS;
}

#define SETTING(set, get, T, member)                    \
  cublasStatus_t set(cublasHandle_t handle, T value) {  \
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;  \
    handle->member = value;                             \
    return CUBLAS_STATUS_SUCCESS;                       \
  }                                                     \
  cublasStatus_t get(cublasHandle_t handle, T *value) { \
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;  \
    if (!value) return CUBLAS_STATUS_INVALID_VALUE;     \
    *value = handle->member;                            \
    return CUBLAS_STATUS_SUCCESS;                       \
  }
SETTING(cublasSetStream, cublasGetStream, cudaStream_t, stream)
SETTING(cublasSetPointerMode, cublasGetPointerMode, cublasPointerMode_t, pointer_mode)
SETTING(cublasSetMathMode, cublasGetMathMode, cublasMath_t, math_mode)

// The stand-ins need none.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *, size_t) {
  return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

const char *cublasGetStatusName(cublasStatus_t status) {
#define NAME(name, number) \
  if (status == name) return #name;
  HEDDLE_BLAS_STATUSES(NAME)
  return "an unknown status";
}

const char *cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

static cublasStatus_t copy(int rows, int columns, int size, const void *from, int from_ld, void *to,
                           int to_ld, cudaMemcpyKind kind) {
  if (rows < 0 || columns < 0 || size <= 0 || from_ld <= 0 || to_ld <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const size_t bytes = (size_t)size, width = bytes * (size_t)rows;
  cudaError_t failure = rows == from_ld && rows == to_ld
                            ? cudaMemcpy(to, from, width * (size_t)columns, kind)
                            : cudaMemcpy2D(to, bytes * (size_t)to_ld, from, bytes * (size_t)from_ld,
                                           width, (size_t)columns, kind);
  return failure ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

#define COPIES(verb, kind)                                                                        \
  cublasStatus_t cublas##verb##Matrix(int rows, int columns, int size, const void *from,          \
                                      int from_ld, void *to, int to_ld) {                         \
    return copy(rows, columns, size, from, from_ld, to, to_ld, kind);                             \
  }                                                                                               \
  cublasStatus_t cublas##verb##Vector(int n, int size, const void *from, int from_step, void *to, \
                                      int to_step) {                                              \
    return copy(1, n, size, from, from_step, to, to_step, kind);                                  \
  }
COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)
