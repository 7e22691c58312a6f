/* The ranges of device memory that nothing is writing, whose copies cannot go stale. */
#pragma once

#include "csim/exec/intervals.h"

typedef Intervals ReadOnly; /* each is whole lines */

/* Adds the lines that a range touches. */
void read_only_add(ReadOnly *set, uint64_t address, uint64_t size);

/* Takes out, whole, every range that overlaps this one. */
static inline void read_only_end(ReadOnly *set, uint64_t address, uint64_t size) {
  for (const Interval *range; set->root && (range = intervals_find(set, address, size));)
    intervals_remove(set, range->base);
}

static inline bool read_only_has(const ReadOnly *set, uint64_t address) {
  return set->root && intervals_find(set, address, 1);
}
