#include "csim/sm/tag_cache.h"

#include <string.h>

TagCache tag_cache_create(Arena *arena, uint32_t sets, uint32_t ways) {
  return (TagCache){sets, ways, .lines = arena_take(arena, sizeof(uint64_t) * sets * ways)};
}

void tag_cache_clear(TagCache *cache) {
  if (!cache->is_used) return;
  cache->is_used = false;
  memset(cache->lines, 0, sizeof(uint64_t) * cache->sets * cache->ways);
}

static uint64_t *set_of(const TagCache *cache, uint64_t line) {
  return cache->lines + (uint32_t)line % cache->sets * cache->ways;
}

/* Puts `line` first, and moves the others down as far as `way`, whose line is lost. */
static void promote(uint64_t *set, uint32_t way, uint64_t line) {
  for (uint32_t i = 0; i <= way; i++) {
    uint64_t displaced = set[i];
    set[i] = line;
    line = displaced;
  }
}

bool tag_cache_touch(TagCache *cache, uint64_t line) {
  uint64_t *set = set_of(cache, line);
  if (*set == line) return true;
  for (uint32_t way = 1; way < cache->ways; way++)
    if (set[way] == line) return promote(set, way, line), true;
  return false;
}

void tag_cache_fill(TagCache *cache, uint64_t line) {
  cache->is_used = true;
  if (!tag_cache_touch(cache, line)) promote(set_of(cache, line), cache->ways - 1, line);
}
