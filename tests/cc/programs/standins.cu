// The stand-ins for cuBLAS and cuRAND. Small whole numbers keep every sum exact.
#include <cublasLt.h>
#include <curand_kernel.h>

#include "claims.h"

enum { M = 70, N = 67, K = 43, LD = 72, SIZE = LD * LD };

template <class T>
static T *filled(int count, int period) {
  T *numbers;
  cudaMallocManaged(&numbers, count * sizeof *numbers);
  for (int i = 0; i < count; i++) numbers[i] = T(i * 7 % period - period / 2);
  return numbers;
}

template <class T>
static double term(const T *a, int op_a, const T *b, int op_b, int row, int column) {
  double sum = 0;
  for (int k = 0; k < K; k++)
    sum += (float)a[op_a ? row * LD + k : k * LD + row] *
           (float)b[op_b ? k * LD + column : column * LD + k];
  return sum;
}

// Two products, of which nothing outside the M by N results may change.
template <class In, class Out, class Scale>
static void batch(cublasHandle_t handle, cudaDataType in, cudaDataType out,
                  cublasComputeType_t compute, int op_a, int op_b) {
  In *a = filled<In>(2 * SIZE, 5), *b = filled<In>(SIZE, 3);
  Out *c = filled<Out>(2 * SIZE, 11), *old = filled<Out>(2 * SIZE, 11);
  const Scale alpha = 2, beta = -1;
  CLAIM(!cublasGemmStridedBatchedEx(handle, (cublasOperation_t)op_a, (cublasOperation_t)op_b, M, N,
                                    K, &alpha, a, in, LD, SIZE, b, in, LD, 0, &beta, c, out, LD,
                                    SIZE, 2, compute, CUBLAS_GEMM_DEFAULT));
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < 2 * SIZE; i++) {
    const int row = i % LD, column = i % SIZE / LD;
    const double before = (float)old[i];
    wrong +=
        (float)c[i] != (row < M && column < N
                            ? 2 * term(a + i / SIZE * SIZE, op_a, b, op_b, row, column) - before
                            : before);
  }
  CLAIM(wrong == 0);
}

static void products(cublasHandle_t handle) {
  for (int ops = 0; ops < 4; ops++)
    batch<float, float, float>(handle, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, ops / 2,
                               ops % 2);
  batch<double, double, double>(handle, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, 0, 1);
  for (int ops = 0; ops < 4; ops++)
    batch<half, half, half>(handle, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, ops / 2, ops % 2);
  batch<half, float, float>(handle, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 0, 1);
  batch<half, float, float>(handle, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC, 0, 1);
  for (int ops = 0; ops < 4; ops++)
    batch<float, float, float>(handle, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32,
                               ops / 2, ops % 2);
  batch<nv_bfloat16, float, float>(handle, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, 0, 0);
  batch<signed char, int, int>(handle, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, 1, 0);

  float *a = filled<float>(SIZE, 5), *c = filled<float>(SIZE, 3), one = 1, zero = 0, **list;
  cudaMallocManaged(&list, 2 * sizeof *list);
  list[0] = a, list[1] = c, c[LD + 2] = NAN;  // which a beta of 0 must not read
  CLAIM(!cublasSgemmBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &one, list, LD, list, LD,
                            &zero, list + 1, LD, 1));
  cudaDeviceSynchronize();
  CLAIM(c[LD + 2] == term(a, 1, a, 0, 2, 1));
  CLAIM(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &one, a, M - 1, a, LD, &zero, c,
                    LD) == CUBLAS_STATUS_INVALID_VALUE);
  for (int op = 0; op < 2; op++) {
    CLAIM(!cublasSgemv(handle, (cublasOperation_t)op, op ? K : M, op ? M : K, &one, a, LD, a, 1,
                       &zero, c, 2));
    cudaDeviceSynchronize();
    CLAIM(c[2 * 69] == term(a, op, a, 0, 69, 0) && c[2 * 3] == term(a, op, a, 0, 3, 0));
  }
}

static double gelu(double x) {
  return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

static void epilogues() {
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayoutOpaque_t room;
  cublasLtMatrixLayout_t left, right, result = &room;
  float *a = filled<float>(SIZE, 5), *bias = filled<float>(M, 9), *d = filled<float>(SIZE, 3);
  float *kept = filled<float>(SIZE, 3), alpha = 0.125f, zero = 0;
  const int64_t ld = LD;
  cublasLtCreate(&handle);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayoutCreate(&left, CUDA_R_32F, M, K, LD);
  cublasLtMatrixLayoutCreate(&right, CUDA_R_32F, K, N, LD);
  cublasLtMatrixLayoutInit(result, CUDA_R_32F, M, N, LD);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, &kept,
                                 sizeof kept);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, &ld, sizeof ld);
  const cublasLtEpilogue_t kinds[] = {CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
                                      CUBLASLT_EPILOGUE_DGELU};
  for (int kind = 0; kind < 3; kind++) {
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, kinds + kind,
                                   sizeof *kinds);
    CLAIM(!cublasLtMatmul(handle, product, &alpha, a, left, a, right, &zero, d, result, d, result,
                          nullptr, nullptr, 0, 0));
    cudaDeviceSynchronize();
    for (int row = 0; row < M; row++) {
      const double plain = term(a, 0, a, 0, row, 66) / 8, x = plain + bias[row];
      const double expected[] = {fmax(x, 0), gelu(x), plain * (gelu(x + 1e-6) - gelu(x)) / 1e-6};
      CLAIM(fabs(d[66 * LD + row] - expected[kind]) < 1e-4);
    }
  }
  CLAIM(cublasLtMatmul(handle, product, &alpha, a, right, a, right, &zero, d, result, d, result,
                       nullptr, nullptr, 0, 0) == CUBLAS_STATUS_INVALID_VALUE);
}

static void extensions(cublasHandle_t handle) {
  float *a = filled<float>(SIZE, 5), *c = filled<float>(SIZE, 3), two = 2, one = 1, **list;
  const float old = c[3 * LD + 69];
  CLAIM(!cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, &two, a, LD, &one, c, LD, c, LD));
  half *x = filled<half>(5, 5), dot;
  CLAIM(!cublasDotEx(handle, 5, x, CUDA_R_16F, 1, x, CUDA_R_16F, 1, &dot, CUDA_R_16F, CUDA_R_32F));
  CLAIM(c[3 * LD + 69] == 2 * a[69 * LD + 3] + old && (float)dot == 10);

  const float singular[] = {1, 4, 2, 3, 4, 4, 3, 4, 4},
              factors[] = {4, 0.25, 0.5, 4, 2, 1, 4, 2, 0};
  int *found = filled<int>(4, 3);
  cudaMallocManaged(&list, sizeof *list);
  *list = (float *)memcpy(a, singular, sizeof singular);
  CLAIM(!cublasSgetrfBatched(handle, 3, list, 3, found, found + 3, 1) && !cudaDeviceSynchronize());
  CLAIM(!memcmp(a, factors, sizeof factors) && found[0] == 2 && found[1] == 2 && found[3] == 3);
}

static void vectors(cublasHandle_t handle) {
  double *x = filled<double>(1000, 5), *y = filled<double>(1000, 3), two = 2, found, ends[2];
  int place;
  x[700] = -9, x[900] = 9;
  double dot = 0, sizes = 0, squares = 0;
  for (int i = 0; i < 1000; i++)
    dot += x[i] * y[999 - i], sizes += fabs(x[i]), squares += x[i] * x[i];
  CLAIM(!cublasDdot(handle, 1000, x, 1, y, -1, &found) && found == dot);
  CLAIM(!cublasDasum(handle, 1000, x, 1, &found) && found == sizes);
  CLAIM(!cublasDnrm2(handle, 1000, x, 1, &found) && fabs(found - sqrt(squares)) < 1e-10);
  CLAIM(!cublasIdamax(handle, 1000, x, 1, &place) && place == 701);
  CLAIM(!cublasIdamin(handle, 1000, x, 1, &place) && place == 2);
  cublasDcopy(handle, 1000, x, 1, y, 1);
  cublasDaxpy(handle, 1000, &two, x, 1, y, 1);
  cublasDswap(handle, 1000, x, 1, y, 1);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasDscal(handle, 1000, y + 900, x, 1);
  CLAIM(!cublasGetVector(2, sizeof *x, x + 700, 200, ends, 1) && ends[0] == -243 && ends[1] == 243);
}

// The first word is the known answer of Philox4x32-10 for a key and counter of 0.
__global__ void draws() {
  curandState all, rest;
  curand_init(0, 0, 0, &all);
  curand_init(0, 0, opaque(6), &rest);
  CLAIM(curand(&all) == 0x6627e8d5);
  for (int i = 1; i < 6; i++) curand(&all);
  CLAIM(curand_uniform(&all) == curand_uniform(&rest));
}

static void random_numbers() {
  enum { COUNT = 4096 };
  float *device = filled<float>(COUNT, 3), host[COUNT], sum = 0, squares = 0, apart = 0;
  curandGenerator_t generators[2];
  curandCreateGenerator(generators, CURAND_RNG_PSEUDO_DEFAULT);
  curandCreateGeneratorHost(generators + 1, CURAND_RNG_PSEUDO_DEFAULT);
  for (curandGenerator_t each : generators) curandSetPseudoRandomGeneratorSeed(each, 5);
  for (int i = 0; i < 2; i++)
    CLAIM(!curandGenerateNormal(*generators, device + i * COUNT / 2, COUNT / 2, 3, 2));
  CLAIM(!curandGenerateNormal(generators[1], host, COUNT, 3, 2));
  CLAIM(curandGenerateNormal(*generators, device, 3, 0, 1) == CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  draws<<<1, 1>>>();
  cudaDeviceSynchronize();
  for (int i = 0; i < COUNT; i++)
    sum += device[i], squares += (device[i] - 3) * (device[i] - 3),
        apart = fmaxf(apart, fabsf(device[i] - host[i]));
  CLAIM(fabsf(sum / COUNT - 3) < 0.1f && fabsf(squares / COUNT - 4) < 0.3f && apart < 1e-4f);
}

// Each run of 64 points has one in each 64th of a dimension, and in each square of the first two.
static void quasirandom_numbers() {
  enum { POINTS = 64, DIMENSIONS = 9 };
  double *x = filled<double>(POINTS * DIMENSIONS, 3);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL64);
  CLAIM(!curandSetQuasiRandomGeneratorDimensions(generator, DIMENSIONS));
  CLAIM(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_BEST));
  for (int i = 0; i < 2; i++)
    CLAIM(!curandGenerateUniformDouble(generator, x, POINTS * DIMENSIONS));
  cudaDeviceSynchronize();
  unsigned long long seen[DIMENSIONS + 1] = {};
  for (int i = 0; i < POINTS * DIMENSIONS; i++) seen[i / POINTS] |= 1ULL << (int)(x[i] * POINTS);
  for (int i = 0; i < POINTS; i++)
    seen[DIMENSIONS] |= 1ULL << ((int)(x[i] * 8) * 8 + (int)(x[POINTS + i] * 8));
  for (unsigned long long cells : seen) CLAIM(cells == ~0ULL);

  curandDirectionVectors32_t *directions;
  curandStateSobol32 state;
  CLAIM(!curandGetDirectionVectors32(&directions, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  curand_init(directions[5], POINTS + 3, &state);
  CLAIM(fabs(curand_uniform(&state) - x[5 * POINTS + 3]) < 1e-6);
}

int main() {
  cublasHandle_t handle;
  CLAIM(!cublasCreate(&handle));
  products(handle);
  epilogues();
  extensions(handle);
  vectors(handle);
  random_numbers();
  quasirandom_numbers();
  CLAIM(!cublasDestroy(handle));
  return verdict();
}
