/* Spreads addresses over sets, banks or channels so that no stride favours a few of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Items are dealt to `count` places in rounds. This is the place, from 0 to count - 1, at which a
 * round starts: each round still fills every place once, so a dense range is spread evenly. */
static inline uint32_t spread_start(uint64_t round, uint32_t count) {
  const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
  uint64_t mixed = round * golden;
  mixed = (mixed ^ mixed >> 32) * golden;
  return (uint32_t)((mixed >> 32) * count >> 32);
}

/* The place of an item, which is item % count when it is not hashed. */
static inline uint32_t spread(uint32_t item, uint32_t count, bool is_hashed) {
  uint32_t place = item % count;
  if (!is_hashed) return place;
  place += spread_start(item / count, count);
  return place < count ? place : place - count;
}
