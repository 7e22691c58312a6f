// cuRAND's host interface. A pseudorandom generator's number i is the first of subsequence i, on
// either side.
#include <curand_kernel.h>
#include <stdio.h>
#include <stdlib.h>

#include "sw/standins/sobol.h"

struct curandGenerator_st {
  unsigned long long seed, offset, position;
  cudaStream_t stream;
  bool is_on_host;
  unsigned dimensions;  // 0 unless it is quasirandom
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

// One dimension of a quasirandom generator's points.
template <class T>
struct QuasiDraw {
  curandStateSobol64 first;

  __host__ __device__ T operator()(size_t i) const {
    const unsigned long long point = __heddle::sobol_point(first.directions, first.position + i);
    if constexpr (__is_same(T, unsigned))
      return (unsigned)(point >> 32);
    else
      return __heddle::unit_of<T>(point);
  }
};

template <class Draw, class T>
__global__ void draw_numbers(Draw draw, T *to, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    to[i] = draw(i);
}

template <class Draw, class T>
curandStatus_t fill(curandGenerator_t generator, Draw draw, T *to, size_t n) {
  if (generator->is_on_host || !n) {
    for (size_t i = 0; i < n; i++) to[i] = draw(i);
    return CURAND_STATUS_SUCCESS;
  }
  void *arguments[] = {&draw, &to, &n};
  const unsigned blocks = n < 256 * 1024 ? (unsigned)(n + 255) / 256 : 1024;
  return cudaLaunchKernel((const void *)draw_numbers<Draw, T>, blocks, 256, arguments, 0,
                          generator->stream)
             ? CURAND_STATUS_LAUNCH_FAILURE
             : CURAND_STATUS_SUCCESS;
}

[[noreturn]] static void lacks(const char *what) {
  fprintf(stderr, "heddle: the stand-in for cuRAND has no %s\n", what);
  exit(125);
}

// All of the first dimension comes first.
template <class T>
curandStatus_t generate_points(curandGenerator_t generator, T *to, size_t n) {
  if (n % generator->dimensions) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  const size_t points = n / generator->dimensions;
  curandStatus_t status = CURAND_STATUS_SUCCESS;
  for (unsigned d = 0; d < generator->dimensions && !status; d++) {
    QuasiDraw<T> draw;
    curand_init(sobol_directions()[d], generator->position, &draw.first);
    status = fill(generator, draw, to + d * points, points);
  }
  generator->position += points;
  return status;
}

template <class T>
curandStatus_t generate(curandGenerator_t generator, T *to, size_t n, Distribution distribution,
                        T mean = 0, T deviation = 0) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (generator->dimensions && distribution != UNIFORM) lacks("normal quasirandom numbers");
  if (generator->dimensions) return generate_points(generator, to, n);
  if (distribution != UNIFORM && n % 2) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  Draw<T> draw = {distribution, mean, deviation, generator->seed, generator->position};
  generator->position += n;
  return fill(generator, draw, to, n);
}

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t kind, bool is_on_host) {
  const bool is_quasi = kind >= CURAND_RNG_QUASI_DEFAULT;
  if (kind > CURAND_RNG_QUASI_SOBOL32 && kind != CURAND_RNG_QUASI_SOBOL64)
    lacks("scrambled generators");
  if (kind < CURAND_RNG_PSEUDO_DEFAULT) return CURAND_STATUS_TYPE_ERROR;
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!(*generator = (curandGenerator_t)malloc(sizeof **generator)))
    return CURAND_STATUS_ALLOCATION_FAILED;
  **generator = {0, 0, 0, nullptr, is_on_host, is_quasi};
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

// Every order gives the same numbers.
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  const bool suits = generator->dimensions ? order == CURAND_ORDERING_QUASI_DEFAULT
                                           : order >= CURAND_ORDERING_PSEUDO_BEST &&
                                                 order <= CURAND_ORDERING_PSEUDO_DYNAMIC;
  return suits ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned count) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!generator->dimensions) return CURAND_STATUS_TYPE_ERROR;
  if (!count || count > SOBOL_DIMENSIONS) return CURAND_STATUS_OUT_OF_RANGE;
  generator->dimensions = count;
  generator->position = generator->offset;
  return CURAND_STATUS_SUCCESS;
}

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
