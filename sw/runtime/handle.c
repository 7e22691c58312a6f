/* Records lie in slabs, which tell a handle from any other pointer without reading through it. */
#include "sw/runtime/handle.h"

#include <string.h>

#include "csim/exec/intervals.h"

enum { SLAB_SLOTS = 4096 };

/* A record follows. */
typedef struct Slot {
  struct Slot *next_vacant; /* itself while it is in use */
} Slot;

typedef struct {
  Intervals slabs;
  size_t slot_bytes;
  Slot *vacant;
} Pool;

static Pool pools[HANDLE_KINDS];

static void vacate(Pool *pool, Slot *slot) {
  slot->next_vacant = pool->vacant;
  pool->vacant = slot;
}

void *handle_create(HandleKind kind, size_t bytes) {
  Pool *pool = &pools[kind];
  if (!pool->vacant) {
    pool->slot_bytes = sizeof(Slot) + bytes + -bytes % sizeof(Slot);
    char *slab = xcalloc(SLAB_SLOTS, pool->slot_bytes);
    intervals_add(&pool->slabs, (Interval){(uintptr_t)slab, SLAB_SLOTS * pool->slot_bytes, 0});
    for (size_t i = SLAB_SLOTS; i-- > 0;) vacate(pool, (Slot *)(slab + i * pool->slot_bytes));
  }
  Slot *slot = pool->vacant;
  pool->vacant = slot->next_vacant;
  slot->next_vacant = slot;
  return memset(slot + 1, 0, bytes);
}

bool handle_is(HandleKind kind, const void *handle) {
  uintptr_t slot = (uintptr_t)handle - sizeof(Slot);
  const Interval *slab = intervals_find(&pools[kind].slabs, slot, 1);
  return slab && (slot - slab->base) % pools[kind].slot_bytes == 0 &&
         (uintptr_t)((const Slot *)slot)->next_vacant == slot;
}

cudaError_t handle_destroy(HandleKind kind, void *handle) {
  if (!handle_is(kind, handle)) return cudaErrorInvalidResourceHandle;
  vacate(&pools[kind], (Slot *)handle - 1);
  return cudaSuccess;
}

void handles_reset(HandleKind kind, void (*clear)(void *handle)) {
  Pool *pool = &pools[kind];
  for (const Interval *slab; (slab = intervals_below(&pool->slabs, UINT64_MAX));) {
    for (size_t i = 0; clear && i < SLAB_SLOTS; i++) {
      Slot *slot = (Slot *)(slab->base + i * pool->slot_bytes);
      if (slot->next_vacant == slot) clear(slot + 1);
    }
    free((void *)slab->base);
    intervals_remove(&pool->slabs, slab->base);
  }
  pool->vacant = NULL;
}
