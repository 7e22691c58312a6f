/* A cache's tags, with least-recently-used replacement. */
#pragma once

#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/alloc.h"
#include "base/bits.h"
#include "csim/exec/arena.h"

enum { MAX_WAYS = 64 };

typedef struct {
  uint64_t address; /* of the line; 0 if empty */
  uint64_t rank;    /* the lowest in a set goes first: 0 if empty, else when it was last used */
} Tag;

/* The unit of rank for a use. Adding TAG_PIN, up to 8191 times, holds a line in place. */
#define TAG_USE ((uint64_t)MAX_WAYS)
#define TAG_PIN (UINT64_C(1) << 51)

/* A byte of each address's hash spares a search all the tags but the likely one. */
typedef struct {
  Tag *tags; /* by set and way */
  uint8_t *hashes;
} Tags;

static inline Tags tags_create(Arena *arena, size_t count) {
  return (Tags){arena_take(arena, count * sizeof(Tag)), arena_take(arena, count + MAX_WAYS)};
}

static inline uint8_t tag_hash(uint64_t address) {
  return (uint8_t)(address * UINT64_C(0xff51afd7ed558ccd) >> 56);
}

static inline void tags_give(const Tags *all, Tag *tag, uint64_t address) {
  tag->address = address;
  all->hashes[tag - all->tags] = tag_hash(address);
}

enum { HASHES_AT_ONCE = 16 };

static inline uint64_t equal_bytes(const uint8_t bytes[HASHES_AT_ONCE], uint8_t wanted) {
#ifdef __SSE2__
  __m128i all = _mm_loadu_si128((const __m128i *)bytes);
  return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(all, _mm_set1_epi8((char)wanted)));
#else
  uint64_t equal = 0;
  for (unsigned i = 0; i < HASHES_AT_ONCE; i++) equal |= (uint64_t)(bytes[i] == wanted) << i;
  return equal;
#endif
}

/* The ways that may hold `address`, in the set that starts at `first`. */
static inline uint64_t tags_likely(const Tags *all, size_t first, unsigned ways, uint64_t address) {
  uint64_t likely = 0;
  for (unsigned way = 0; way < ways; way += HASHES_AT_ONCE)
    likely |= equal_bytes(all->hashes + first + way, tag_hash(address)) << way;
  return likely & bits_below(ways);
}

/* The one that does, or -1. */
static inline int tags_find(const Tags *all, size_t first, unsigned ways, uint64_t address) {
  FOR_EACH_BIT(way, tags_likely(all, first, ways, address))
    if (all->tags[first + way].address == address) return (int)way;
  return -1;
}

static inline void tags_prefetch(const Tags *all, size_t first, unsigned ways) {
  for (unsigned way = 0; way < ways; way += 64 / sizeof(Tag))
    __builtin_prefetch(&all->tags[first + way]);
}

static inline uint64_t lowest_rank(const Tag *set, unsigned ways) {
  uint64_t lowest = UINT64_MAX;
  for (unsigned way = 0; way < ways; way++) lowest = MIN(lowest, set[way].rank + way);
  return lowest;
}

/* The way to replace, or -1 if all are pinned. Common sizes are constants, to be unrolled. */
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
