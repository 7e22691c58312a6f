/* The unit of execution: one 32-bit word for each lane of a warp. */
#pragma once

#include <stdint.h>

enum { WARP_LANES = 32 };

typedef uint32_t LaneMask;

#define ALL_LANES UINT32_MAX

/* A 64-bit register is two consecutive rows, the low words first. A narrower one fills the low
 * bits of one row, and its other bits mean nothing. */
typedef struct {
  _Alignas(64) uint32_t lane[WARP_LANES];
} Row;

static inline unsigned first_lane(LaneMask lanes) { return (unsigned)__builtin_ctz(lanes); }
static inline unsigned lane_count(LaneMask lanes) {
  return lanes == ALL_LANES ? WARP_LANES : (unsigned)__builtin_popcount(lanes);
}

/* Runs the next statement for each lane, highest first. Stores use it: CUDA leaves open which of a
 * warp's stores to one address wins, but published kernels rely on the lowest lane's. */
#define FOR_LANES_DOWN(l, mask)        \
  for (unsigned l##s_left = (mask), l; \
       l##s_left && (l = 31U ^ (unsigned)__builtin_clz(l##s_left), 1); l##s_left ^= 1U << l)

/* Runs the next statement for each lane in the mask, lowest first. */
#define FOR_LANES(l, mask)                                                          \
  for (unsigned l##s_left = (mask), l; l##s_left && (l = first_lane(l##s_left), 1); \
       l##s_left &= l##s_left - 1)
