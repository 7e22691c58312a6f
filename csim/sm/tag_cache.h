/* A set-associative LRU cache that holds only tags, for read-only code and constants. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "csim/exec/arena.h"

typedef struct {
  uint32_t sets, ways;
  bool is_used;
  uint64_t *lines; /* each set's, most recently used first; 0 where there is none */
} TagCache;

TagCache tag_cache_create(Arena *arena, uint32_t sets, uint32_t ways);
void tag_cache_clear(TagCache *cache);

/* A line is its address over its size, and never 0. A hit makes it the most recently used. */
bool tag_cache_touch(TagCache *cache, uint64_t line);
void tag_cache_fill(TagCache *cache, uint64_t line);
