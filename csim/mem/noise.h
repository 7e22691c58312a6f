/* Perturbations of timing that no hardware holds constant, for finding how much of a result is
 * chance. Their mean is zero, and all are zero for seed 0. */
#pragma once

#include "base/random.h"

/* Each is a function of the seed and of what it perturbs, not of the order of the calls. */
static inline uint32_t noise_below(uint32_t seed, uint64_t what, uint32_t limit) {
  return random_below(&(Random){what ^ (uint64_t)seed << 32 ^ seed}, limit);
}

/* An answer's cycle of arrival moves by -1 to 1 for the whole run, as the phase between two clocks
 * would, and by -2 to 2 more for each message, as arbitration would. */
static inline uint64_t noise_arrival(uint32_t seed, uint64_t address, uint64_t now,
                                     uint64_t arrival) {
  if (!seed) return arrival;
  uint64_t late = arrival + seed % 3 + noise_below(seed, address + now * UINT64_C(1000003), 5);
  return late > now + 3 ? late - 3 : now + 1;
}
