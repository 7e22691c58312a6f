#include "csim/exec/arena.h"

#include <pthread.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "base/huge_pages.h"
#include "csim/exec/intervals.h"

enum { ALIGNMENT = 64, HUGE_PAGE_BYTES = 2 << 20, REGION_BYTES = 16 << 20 };

struct Arena {
  pthread_mutex_t lock;
  Interval *regions;   /* stb_ds array */
  uint64_t fresh, end; /* what the newest has never given out */
  Intervals returned;
};

static uint64_t round_up(uint64_t bytes, uint64_t unit) { return (bytes + unit - 1) / unit * unit; }

Arena *arena_create(void) {
  Arena *arena = xmalloc(sizeof *arena);
  *arena = (Arena){.lock = PTHREAD_MUTEX_INITIALIZER};
  return arena;
}

void arena_destroy(Arena *arena) {
  for (size_t i = 0; i < arrlenu(arena->regions); i++)
    munmap((void *)arena->regions[i].base, arena->regions[i].bytes);
  arrfree(arena->regions);
  intervals_free(&arena->returned);
  free(arena);
}

static void add_region(Arena *arena, size_t least) {
  size_t bytes = MAX(least, REGION_BYTES) + HUGE_PAGE_BYTES;
  void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) out_of_memory();
  huge_pages_advise(start, bytes);
  arrput(arena->regions, ((Interval){(uintptr_t)start, bytes, 0}));
  arena->fresh = round_up((uintptr_t)start, HUGE_PAGE_BYTES);
  arena->end = (uintptr_t)start + bytes;
}

static void *take(Arena *arena, size_t bytes, bool reuses) {
  bytes = round_up(MAX(bytes, 1), ALIGNMENT);
  pthread_mutex_lock(&arena->lock);
  uint64_t start = reuses ? intervals_take(&arena->returned, bytes) : 0;
  if (!start) {
    if (arena->end - arena->fresh < bytes) add_region(arena, bytes);
    start = arena->fresh;
    arena->fresh += bytes;
  }
  pthread_mutex_unlock(&arena->lock);
  return (void *)start;
}

void *arena_take(Arena *arena, size_t bytes) { return take(arena, bytes, false); }

void *arena_borrow(Arena *arena, size_t bytes) {
  return arena ? take(arena, bytes, true) : xaligned(bytes);
}

void arena_return(Arena *arena, void *memory, size_t bytes) {
  if (!arena) {
    free(memory);
    return;
  }
  pthread_mutex_lock(&arena->lock);
  intervals_join(&arena->returned,
                 (Interval){(uintptr_t)memory, round_up(MAX(bytes, 1), ALIGNMENT), 0});
  pthread_mutex_unlock(&arena->lock);
}
