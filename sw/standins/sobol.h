/* Direction numbers for the sequences of I. M. Sobol's "On the distribution of points in a cube and
 * the approximate evaluation of integrals", doi:10.1016/0041-5553(67)90144-9. */
#pragma once

#include <curand.h>

namespace heddle_standin {

enum { SOBOL_DIMENSIONS = 20000 };

/* Those of every dimension, which are worked out by the first call. */
curandDirectionVectors64_t *sobol_directions();

}  // namespace heddle_standin
