/* Host memory for the model's large, hot state, in huge pages: the host's page faults and TLB
 * misses otherwise take a quarter of a run. Any thread may use it. All is aligned to 64 bytes. */
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);

/* Zeros, which last as long as the arena. */
void *arena_take(Arena *arena, size_t bytes);

/* Memory that may hold anything, and can be returned. With no arena, it is malloc's. */
void *arena_borrow(Arena *arena, size_t bytes);
void arena_return(Arena *arena, void *memory, size_t bytes);
