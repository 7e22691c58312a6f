// The first dimension reverses bits. Each other has the next primitive polynomial over GF(2), and
// its first numbers from a fixed pseudorandom sequence.
#include "sw/standins/sobol.h"

#include <pthread.h>

namespace heddle_standin {

static int degree_of(unsigned polynomial) { return 31 - __builtin_clz(polynomial); }

static unsigned times(unsigned a, unsigned b, unsigned polynomial) {
  unsigned product = 0;
  for (int degree = degree_of(polynomial); b; b >>= 1, a <<= 1) {
    a ^= polynomial * (a >> degree);
    product ^= a * (b & 1);
  }
  return product;
}

static bool is_root_of_one(unsigned exponent, unsigned polynomial) {
  unsigned power = 1;
  for (unsigned square = 2; exponent; exponent >>= 1, square = times(square, square, polynomial))
    if (exponent & 1) power = times(square, power, polynomial);
  return power == 1;
}

// Whether x has the highest order that the degree allows.
static bool is_primitive(unsigned polynomial) {
  const unsigned order = (1U << degree_of(polynomial)) - 1;
  if (!is_root_of_one(order, polynomial)) return false;
  for (unsigned factor = 3; factor * factor <= order; factor += 2)
    if (order % factor == 0 &&
        (is_root_of_one(order / factor, polynomial) || is_root_of_one(factor, polynomial)))
      return false;
  return true;
}

static curandDirectionVectors64_t wide[SOBOL_DIMENSIONS];
static curandDirectionVectors32_t narrow[SOBOL_DIMENSIONS];

static void work_out() {
  unsigned long long noise = 1;
  unsigned polynomial = 1;
  for (int d = 0; d < SOBOL_DIMENSIONS; d++) {
    if (d) do
        polynomial += 2;
      while (!is_primitive(polynomial));
    unsigned long long *v = wide[d];
    for (int degree = degree_of(polynomial), i = 0; i < 64; i++) {
      if (!d) {
        v[i] = 1ULL << (63 - i);
      } else if (i < degree) {
        noise = noise * 6364136223846793005 + 1442695040888963407;
        v[i] = (noise >> (63 - i) | 1) << (63 - i);
      } else {
        v[i] = v[i - degree] >> degree;
        for (int back = 1; back <= degree; back++)
          v[i] ^= v[i - back] * (polynomial >> (degree - back) & 1);
      }
      if (i < 32) narrow[d][i] = (unsigned)(v[i] >> 32);
    }
  }
}

curandDirectionVectors64_t *sobol_directions() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, work_out);
  return wide;
}

}  // namespace heddle_standin

using namespace heddle_standin;

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors,
                                           curandDirectionVectorSet_t set) {
  if (!vectors || set != CURAND_DIRECTION_VECTORS_32_JOEKUO6) return CURAND_STATUS_OUT_OF_RANGE;
  sobol_directions();
  *vectors = narrow;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors,
                                           curandDirectionVectorSet_t set) {
  if (!vectors || set != CURAND_DIRECTION_VECTORS_64_JOEKUO6) return CURAND_STATUS_OUT_OF_RANGE;
  *vectors = sobol_directions();
  return CURAND_STATUS_SUCCESS;
}
