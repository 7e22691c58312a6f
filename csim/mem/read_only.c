#include "csim/mem/read_only.h"

#include "base/alloc.h"
#include "csim/mem/line.h"

void read_only_add(ReadOnly *set, uint64_t address, uint64_t size) {
  uint64_t start = address - address % LINE_BYTES,
           end = ((address + size - 1) | (LINE_BYTES - 1)) + 1;
  for (const Interval *range; (range = intervals_find(set, start, end - start));) {
    start = MIN(start, range->base);
    end = MAX(end, range->base + range->bytes);
    intervals_remove(set, range->base);
  }
  intervals_add(set, (Interval){start, end - start, 0});
}
