// cuRAND's host interface. A generator's number i is the first of subsequence i, on either side.
#include <curand_kernel.h>
#include <stdio.h>
#include <stdlib.h>

struct curandGenerator_st {
  unsigned long long seed, offset, position;
  cudaStream_t stream;
  bool is_on_host;
};

namespace heddle_standin {

enum Distribution { UNIFORM, NORMAL, LOG_NORMAL };

template <class T>
struct Draw {
  Distribution distribution;
  T mean, deviation;
  unsigned long long seed, position;

  __host__ __device__ T operator()(size_t i) const {
    curandState state;
    curand_init(seed, position + i, 0, &state);
    if constexpr (__is_same(T, unsigned)) {
      return curand(&state);
    } else {
      const bool is_double = sizeof(T) == 8;
      if (distribution == UNIFORM)
        return is_double ? (T)curand_uniform_double(&state) : curand_uniform(&state);
      T x =
          mean + deviation * (is_double ? (T)curand_normal_double(&state) : curand_normal(&state));
      return distribution == NORMAL ? x : exp(x);
    }
  }
};

template <class T>
__global__ void draw_numbers(Draw<T> draw, T *to, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    to[i] = draw(i);
}

template <class T>
curandStatus_t generate(curandGenerator_t generator, T *to, size_t n, Distribution distribution,
                        T mean = 0, T deviation = 0) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (distribution != UNIFORM && n % 2) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  Draw<T> draw = {distribution, mean, deviation, generator->seed, generator->position};
  generator->position += n;
  if (generator->is_on_host || !n) {
    for (size_t i = 0; i < n; i++) to[i] = draw(i);
    return CURAND_STATUS_SUCCESS;
  }
  void *arguments[] = {&draw, &to, &n};
  const unsigned blocks = n < 256 * 1024 ? (unsigned)(n + 255) / 256 : 1024;
  return cudaLaunchKernel((const void *)draw_numbers<T>, blocks, 256, arguments, 0,
                          generator->stream)
             ? CURAND_STATUS_LAUNCH_FAILURE
             : CURAND_STATUS_SUCCESS;
}

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t kind, bool is_on_host) {
  if (kind > CURAND_RNG_PSEUDO_PHILOX4_32_10) {
    fputs("heddle: the stand-in for cuRAND has no quasirandom generators\n", stderr);
    exit(125);
  }
  if (kind < CURAND_RNG_PSEUDO_DEFAULT) return CURAND_STATUS_TYPE_ERROR;
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!(*generator = (curandGenerator_t)malloc(sizeof **generator)))
    return CURAND_STATUS_ALLOCATION_FAILED;
  **generator = {0, 0, 0, nullptr, is_on_host};
  return CURAND_STATUS_SUCCESS;
}

}  // namespace heddle_standin

using namespace heddle_standin;

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t kind) {
  return create(generator, kind, false);
}
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t kind) {
  return create(generator, kind, true);
}

#define CHANGE(name, parameters, statement)               \
  curandStatus_t name parameters {                        \
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED; \
    statement;                                            \
    return CURAND_STATUS_SUCCESS;                         \
  }
CHANGE(curandDestroyGenerator, (curandGenerator_t generator), free(generator))
CHANGE(curandSetStream, (curandGenerator_t generator, cudaStream_t stream),
       generator->stream = stream)
CHANGE(curandSetGeneratorOffset, (curandGenerator_t generator, unsigned long long offset),
       (generator->position = generator->offset = offset))
CHANGE(curandSetPseudoRandomGeneratorSeed, (curandGenerator_t generator, unsigned long long seed),
       (generator->seed = seed, generator->position = generator->offset))

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *to, size_t n) {
  return generate(generator, to, n, UNIFORM);
}

#define DISTRIBUTIONS(suffix, T)                                                               \
  curandStatus_t curandGenerateUniform##suffix(curandGenerator_t generator, T *to, size_t n) { \
    return generate(generator, to, n, UNIFORM);                                                \
  }                                                                                            \
  curandStatus_t curandGenerateNormal##suffix(curandGenerator_t generator, T *to, size_t n,    \
                                              T mean, T deviation) {                           \
    return generate(generator, to, n, NORMAL, mean, deviation);                                \
  }                                                                                            \
  curandStatus_t curandGenerateLogNormal##suffix(curandGenerator_t generator, T *to, size_t n, \
                                                 T mean, T deviation) {                        \
    return generate(generator, to, n, LOG_NORMAL, mean, deviation);                            \
  }
DISTRIBUTIONS(, float)
DISTRIBUTIONS(Double, double)
