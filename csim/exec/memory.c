#include "csim/exec/memory.h"

#include "base/alloc.h"
#include "csim/exec/mappings.h"
#include "csim/exec/pages.h"

/* So much is mapped on both sides of an allocation, for stray loads. */
enum { MARGIN = 2 * DEVICE_LOAD_SLACK };

struct DeviceMemory {
  Pages pages;
  uint64_t capacity, used;
  uint64_t heap_limit, heap_used;
  Intervals allocations; /* their values are their flags */
  Intervals holes;
  Mappings mappings;
};

DeviceMemory *device_create(uint64_t capacity, bool is_unified, Error *error) {
  Pages pages;
  if (!pages_open(&pages, is_unified, error)) return NULL;
  DeviceMemory *memory = xmalloc(sizeof *memory);
  *memory = (DeviceMemory){.pages = pages, .capacity = capacity, .heap_limit = capacity};
  intervals_add(&memory->holes,
                (Interval){DEVICE_BASE + MARGIN, DEVICE_SPAN - 2 * (uint64_t)MARGIN, 0});
  return memory;
}

void device_destroy(DeviceMemory *memory) {
  if (!memory) return;
  pages_close(&memory->pages);
  intervals_free(&memory->allocations);
  intervals_free(&memory->holes);
  mappings_clear(&memory->mappings);
  free(memory);
}

static Allocation with_margins(uint64_t base, uint64_t room) {
  return (Allocation){base - MARGIN, room + 2 * (uint64_t)MARGIN};
}

uint64_t device_allocate_flagged(DeviceMemory *memory, uint64_t bytes, unsigned flags) {
  bytes = MAX(bytes, 1);
  uint64_t room = device_padded(bytes);
  if (bytes > DEVICE_SPAN || room > memory->capacity - memory->used) return 0;
  if (flags & DEVICE_HEAP && memory->heap_used + bytes > memory->heap_limit) return 0;
  const Interval *hole = intervals_first_fit(&memory->holes, room);
  if (!hole || !pages_hold(&memory->pages, with_margins(hole->base, room))) return 0;
  uint64_t base = intervals_take(&memory->holes, room);
  intervals_add(&memory->allocations, (Interval){base, bytes, flags});
  memory->used += room;
  if (flags & DEVICE_HEAP) memory->heap_used += bytes;
  return base;
}

uint64_t device_allocate(DeviceMemory *memory, uint64_t bytes) {
  return device_allocate_flagged(memory, bytes, 0);
}

bool device_free(DeviceMemory *memory, uint64_t base) {
  const Interval *found = intervals_below(&memory->allocations, base);
  if (!found || found->base != base) return false;
  uint64_t room = device_padded(found->bytes);
  pages_clear(&memory->pages, (Allocation){base, room});
  /* A kernel frees while its stores are still in the caches, so the heap keeps its pages. */
  if (found->value & DEVICE_HEAP)
    memory->heap_used -= found->bytes;
  else
    pages_release(&memory->pages, with_margins(base, room));
  memory->used -= room;
  intervals_remove(&memory->allocations, base);
  intervals_join(&memory->holes, (Interval){base, room, 0});
  return true;
}

void device_free_flagged(DeviceMemory *memory, unsigned flags) {
  uint64_t above = UINT64_MAX;
  for (const Interval *found; (found = intervals_below(&memory->allocations, above - 1));) {
    above = found->base;
    if (found->value & flags) device_free(memory, above);
  }
}

void device_limit_heap(DeviceMemory *memory, uint64_t bytes) { memory->heap_limit = bytes; }

unsigned device_flags(const DeviceMemory *memory, uint64_t address, Allocation *found) {
  const Interval *interval = intervals_find(&memory->allocations, address, 1);
  *found = interval ? (Allocation){interval->base, interval->bytes} : (Allocation){0};
  return interval ? (unsigned)interval->value : 0;
}

void device_set_flags(DeviceMemory *memory, uint64_t address, unsigned flags) {
  Allocation found;
  if (device_find(memory, address, &found))
    intervals_replace(&memory->allocations, found.base, (Interval){found.base, found.bytes, flags});
}

bool device_find(const DeviceMemory *memory, uint64_t address, Allocation *found) {
  device_flags(memory, address, found);
  return found->bytes;
}

Allocation device_reach(const DeviceMemory *memory, uint64_t address, bool writes) {
  uint64_t slack = writes ? 0 : DEVICE_LOAD_SLACK;
  if (address - DEVICE_BASE >= DEVICE_SPAN) return (Allocation){0};
  const Interval *near = intervals_below(&memory->allocations, address + slack);
  if (!near) return (Allocation){0};
  Allocation reach = {near->base - slack, device_padded(near->bytes) + 2 * slack};
  return allocation_holds(reach, address, 1) ? reach : (Allocation){0};
}

uint64_t device_bytes_used(const DeviceMemory *memory) { return memory->used; }

Mappings *device_mappings(DeviceMemory *memory) { return &memory->mappings; }

uint8_t *device_bytes(const DeviceMemory *memory, uint64_t address) {
  return memory->pages.start + (address - DEVICE_BASE);
}
