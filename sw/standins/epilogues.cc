// cuBLASLt: descriptions that are set piece by piece, and then put as one Product.
#include <string.h>

#include "sw/standins/blas.h"

using namespace heddle_standin;

struct cublasLtContext {};

template <class T>
static cublasStatus_t init(T *room, T value) {
  if (!room) return CUBLAS_STATUS_INVALID_VALUE;
  *room = value;
  return CUBLAS_STATUS_SUCCESS;
}

template <class T>
static cublasStatus_t create(T **made) {
  if (!made) return CUBLAS_STATUS_INVALID_VALUE;
  return (*made = (T *)calloc(1, sizeof **made)) ? CUBLAS_STATUS_SUCCESS
                                                 : CUBLAS_STATUS_ALLOC_FAILED;
}

static cublasStatus_t destroy(void *made) {
  free(made);
  return CUBLAS_STATUS_SUCCESS;
}

template <class T>
static cublasStatus_t set(T &member, const void *value, size_t size) {
  if (!value || size != sizeof member) return CUBLAS_STATUS_INVALID_VALUE;
  memcpy(&member, value, size);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) { return create(handle); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy(handle); }
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) { return destroy(product); }
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return destroy(layout);
}
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *made) {
  return create(made);
}
cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t room) {
  return init(room, {});
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t made) {
  return destroy(made);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t,
                                                    const void *value, size_t) {
  return preference && value ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t,
                                              cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                              cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                              cublasLtMatmulPreference_t, int wanted,
                                              cublasLtMatmulHeuristicResult_t *results,
                                              int *count) {
  if (wanted < 1 || !results || !count) return CUBLAS_STATUS_INVALID_VALUE;
  *results = {}, *count = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t product, cublasComputeType_t compute,
                                      cudaDataType scale_type) {
  return init(product, {compute, scale_type, 0, CUBLAS_OP_N, CUBLAS_OP_N, CUBLASLT_EPILOGUE_DEFAULT,
                        -1, nullptr, nullptr, 0, 0, 0});
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *product, cublasComputeType_t compute,
                                        cudaDataType scale_type) {
  const cublasStatus_t status = create(product);
  return status ? status : cublasLtMatmulDescInit(*product, compute, scale_type);
}

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type,
                                        uint64_t rows, uint64_t columns, int64_t ld) {
  return init(layout, {type, CUBLASLT_ORDER_COL, 1, rows, columns, ld, 0});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  const cublasStatus_t status = create(layout);
  return status ? status : cublasLtMatrixLayoutInit(*layout, type, rows, columns, ld);
}

#define MEMBER(name, member) \
  case CUBLASLT_##name: return set(object->member, value, size)

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t object,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t size) {
  if (!object) return CUBLAS_STATUS_INVALID_VALUE;
  switch ((int)attribute) {
    MEMBER(MATMUL_DESC_COMPUTE_TYPE, compute);
    MEMBER(MATMUL_DESC_SCALE_TYPE, scale_type);
    MEMBER(MATMUL_DESC_POINTER_MODE, pointer_mode);
    MEMBER(MATMUL_DESC_TRANSA, op_a);
    MEMBER(MATMUL_DESC_TRANSB, op_b);
    MEMBER(MATMUL_DESC_EPILOGUE, epilogue);
    MEMBER(MATMUL_DESC_BIAS_POINTER, bias);
    MEMBER(MATMUL_DESC_BIAS_BATCH_STRIDE, bias_stride);
    MEMBER(MATMUL_DESC_BIAS_DATA_TYPE, bias_type);
    MEMBER(MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary);
    MEMBER(MATMUL_DESC_EPILOGUE_AUX_LD, auxiliary_ld);
    MEMBER(MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, auxiliary_stride);
    default: unsupported("the product's attribute", attribute);
  }
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t object,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void *value, size_t size) {
  if (!object) return CUBLAS_STATUS_INVALID_VALUE;
  switch ((int)attribute) {
    MEMBER(MATRIX_LAYOUT_TYPE, type);
    MEMBER(MATRIX_LAYOUT_ORDER, order);
    MEMBER(MATRIX_LAYOUT_ROWS, rows);
    MEMBER(MATRIX_LAYOUT_COLS, columns);
    MEMBER(MATRIX_LAYOUT_LD, ld);
    MEMBER(MATRIX_LAYOUT_BATCH_COUNT, count);
    MEMBER(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
    default: unsupported("the layout's attribute", attribute);
  }
}

// Whether the matrix, under `op`, has this shape and the batch's count.
static bool view(Matrix *matrix, const void *data, cublasLtMatrixLayout_t layout, int op, int rows,
                 int columns, int count) {
  if ((unsigned)layout->order > CUBLASLT_ORDER_ROW) unsupported("the order", layout->order);
  const bool by_rows = layout->order == CUBLASLT_ORDER_ROW, turned = by_rows != (op != CUBLAS_OP_N);
  *matrix = {data,
             (cudaDataType)layout->type,
             turned ? layout->ld : 1,
             turned ? 1 : layout->ld,
             layout->stride,
             false};
  return layout->rows == (uint64_t)(op ? columns : rows) &&
         layout->columns == (uint64_t)(op ? rows : columns) && layout->count == count &&
         layout->ld >= (int64_t)(by_rows ? layout->columns : layout->rows);
}

static void check_support(cublasLtMatmulDesc_t what, cudaDataType result_type) {
  if (family_of(what->compute) != __heddle::computed_as((cudaDataType)what->scale_type))
    unsupported("this compute type with the scale type", what->scale_type);
  if (what->bias && what->bias_type != -1 && what->bias_type != result_type)
    unsupported("this output with the bias type", what->bias_type);
  if ((unsigned)what->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
    unsupported("the pointer mode", what->pointer_mode);
  const int rest = what->epilogue & ~CUBLASLT_EPILOGUE_BIAS;
  if (what->epilogue != CUBLASLT_EPILOGUE_DEFAULT && what->epilogue != CUBLASLT_EPILOGUE_DGELU &&
      what->epilogue != CUBLASLT_EPILOGUE_BIAS && rest != CUBLASLT_EPILOGUE_RELU &&
      rest != CUBLASLT_EPILOGUE_GELU && rest != CUBLASLT_EPILOGUE_GELU_AUX)
    unsupported("the epilogue", what->epilogue);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t what, const void *alpha,
                              const void *a, cublasLtMatrixLayout_t a_layout, const void *b,
                              cublasLtMatrixLayout_t b_layout, const void *beta, const void *c,
                              cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t *, void *,
                              size_t, cudaStream_t stream) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!what || !a_layout || !b_layout || !c_layout || !d_layout) return CUBLAS_STATUS_INVALID_VALUE;
  Product p = {};
  p.m = (int)d_layout->rows, p.n = (int)d_layout->columns, p.count = d_layout->count;
  p.k = (int)(what->op_a ? a_layout->rows : a_layout->columns);
  p.epilogue = (cublasLtEpilogue_t)what->epilogue;
  if (!view(&p.a, a, a_layout, what->op_a, p.m, p.k, p.count) ||
      !view(&p.b, b, b_layout, what->op_b, p.k, p.n, p.count) ||
      !view(&p.c, c, c_layout, CUBLAS_OP_N, p.m, p.n, p.count) ||
      !view(&p.d, d, d_layout, CUBLAS_OP_N, p.m, p.n, p.count))
    return CUBLAS_STATUS_INVALID_VALUE;
  check_support(what, p.d.type);
  if ((p.epilogue & CUBLASLT_EPILOGUE_BIAS && !what->bias) ||
      (p.epilogue >= CUBLASLT_EPILOGUE_GELU_AUX && (!what->auxiliary || what->auxiliary_ld < p.m)))
    return CUBLAS_STATUS_INVALID_VALUE;
  p.bias = {what->bias, p.d.type, 1, 0, what->bias_stride, false};
  p.auxiliary = {what->auxiliary, p.d.type, 1, what->auxiliary_ld, what->auxiliary_stride, false};
  const cublasContext context = {stream, (cublasPointerMode_t)what->pointer_mode,
                                 CUBLAS_DEFAULT_MATH};
  return multiply(context, p, (cublasComputeType_t)what->compute, alpha, beta);
}
