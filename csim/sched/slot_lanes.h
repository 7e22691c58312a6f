/* A word for each issue slot, to be worked on at once. A test of them has no branch for the host to
 * mispredict, and gives all ones where it holds. */
#pragma once

#include "csim/sched/warp_port.h"

typedef uint64_t SlotLanes __attribute__((vector_size(8 * WARP_MAX_SLOTS), aligned(8), may_alias));

/* An array by slot, as lanes; and the union of the lanes of a variable. */
#define SLOT_LANES(array) (*(const SlotLanes *)(array))
#define ALL_SLOTS(lanes) \
  both_of(__builtin_shufflevector(lanes, lanes, 0, 1) | __builtin_shufflevector(lanes, lanes, 2, 3))

typedef uint64_t TwoSlots __attribute__((vector_size(16)));

static inline uint64_t both_of(TwoSlots pair) {
  return (pair | __builtin_shufflevector(pair, pair, 1, 0))[0];
}

_Static_assert(WARP_MAX_SLOTS == 4, "ALL_SLOTS names each");
