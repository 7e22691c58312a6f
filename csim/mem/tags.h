/* A cache's tags, with least-recently-used replacement. The searches have no early exit, because
 * the host would mispredict it. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"

enum { MAX_WAYS = 64 };

typedef struct {
  uint64_t address; /* of the line; 0 if empty */
  uint64_t rank;    /* the lowest in a set goes first: 0 if empty, else when it was last used */
} Tag;

/* The unit of rank for a use. Adding TAG_PIN, up to 8191 times, holds a line in place. */
#define TAG_USE ((uint64_t)MAX_WAYS)
#define TAG_PIN (UINT64_C(1) << 51)

static inline int find_way(const Tag *set, int ways, uint64_t address) {
  int found = -1;
  for (int way = 0; way < ways; way++) found = set[way].address == address ? way : found;
  return found;
}

static inline uint64_t lowest_rank(const Tag *set, unsigned ways) {
  uint64_t lowest = UINT64_MAX;
  for (unsigned way = 0; way < ways; way++) lowest = MIN(lowest, set[way].rank + way);
  return lowest;
}

/* The way that holds `address`, or -1. Common sizes are constants, so that the search unrolls. */
static inline int tags_find(const Tag *set, unsigned ways, uint64_t address) {
  return ways == 4    ? find_way(set, 4, address)
         : ways == 8  ? find_way(set, 8, address)
         : ways == 12 ? find_way(set, 12, address)
         : ways == 16 ? find_way(set, 16, address)
                      : find_way(set, (int)ways, address);
}

/* The way to replace, or -1 if all are pinned. */
static inline int tags_victim(const Tag *set, unsigned ways) {
  uint64_t lowest = ways == 4    ? lowest_rank(set, 4)
                    : ways == 16 ? lowest_rank(set, 16)
                                 : lowest_rank(set, ways);
  return lowest < TAG_PIN ? (int)(lowest % MAX_WAYS) : -1;
}

static inline void tag_touch(Tag *tag, uint64_t *clock) {
  *clock += TAG_USE;
  tag->rank = tag->rank - tag->rank % TAG_PIN + TAG_USE + *clock; /* above any that is demoted */
}

/* Makes a line the next to go, after the empty ways. */
static inline void tag_demote(Tag *tag) { tag->rank = tag->rank - tag->rank % TAG_PIN + TAG_USE; }
