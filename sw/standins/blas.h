/* What the stand-ins for cuBLAS share. A run's summary knows their kernels by this namespace. */
#pragma once

#include <cublasLt.h>
#include <stdio.h>
#include <stdlib.h>

struct cublasContext {
  cudaStream_t stream;
  cublasPointerMode_t pointer_mode;
  cublasMath_t math_mode;
};

namespace heddle_standin {

/* A factor that the host knows, or that lies on the device. */
template <class T>
struct Scalar {
  T value;
  const T *on_device;
  __device__ T get() const { return on_device ? *on_device : value; }
};

template <class T>
Scalar<T> scalar_of(const cublasContext &context, const void *pointer) {
  if (context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return {T(0), (const T *)pointer};
  return {*(const T *)pointer, nullptr};
}

/* Unlike <<< >>>, it tells this launch's error from an earlier call's. */
template <class... Parameters>
cublasStatus_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
                      Parameters... values) {
  void *arguments[] = {&values...};
  return cudaLaunchKernel((const void *)kernel, grid, block, arguments, 0, stream)
             ? CUBLAS_STATUS_EXECUTION_FAILED
             : CUBLAS_STATUS_SUCCESS;
}

[[noreturn]] inline void unsupported(const char *what, int number) {
  fprintf(stderr, "heddle: the stand-in for cuBLAS does not support %s %d\n", what, number);
  exit(125);
}

/* One matrix for each product of a batch: `batch` elements apart, or listed on the device. */
struct Matrix {
  const void *data;
  cudaDataType type;
  long long row, column, batch; /* from one to the next */
  bool is_list;
};

/* d = epilogue(alpha a b + beta c), where a is m by k. */
struct Product {
  int m, n, k, count;
  Matrix a, b, c, d, bias, auxiliary;
  cublasLtEpilogue_t epilogue;
};

/* The plain compute type that this one is a variant of. */
inline cublasComputeType_t family_of(int compute) {
  return compute >= CUBLAS_COMPUTE_32F_FAST_16F ? CUBLAS_COMPUTE_32F
                                                : (cublasComputeType_t)(compute & ~1);
}

/* alpha and beta have the type that `compute` names. */
cublasStatus_t multiply(const cublasContext &context, const Product &product,
                        cublasComputeType_t compute, const void *alpha, const void *beta);

}  // namespace heddle_standin
