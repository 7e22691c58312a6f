#include "csim/exec/mappings.h"

#include <string.h>

#include "base/alloc.h"

enum { WIDEST_ACCESS = 16 };

static const Mapping *mapping_of(const Interval *interval) {
  return interval ? (const Mapping *)interval->value : NULL;
}

static Allocation pages_of(const Mapping *mapping) {
  uint64_t first = mapping->host - mapping->host % MAPPING_PAGE_BYTES;
  uint64_t last = (mapping->host + mapping->bytes - 1) | (MAPPING_PAGE_BYTES - 1);
  return (Allocation){first, last + 1 - first};
}

/* A page of aliases on each side is for stray loads. Aliases are never used again. */
void mappings_add(Mappings *mappings, const void *host, uint64_t bytes, unsigned flags) {
  uint64_t start = ALIAS_BASE + mappings->alias_bytes, offset = (uintptr_t)host % WIDEST_ACCESS;
  uint64_t room = device_padded(offset + bytes) + 2 * (uint64_t)MAPPING_PAGE_BYTES;
  Mapping *mapping = xmalloc(sizeof *mapping);
  *mapping = (Mapping){(uintptr_t)host, bytes, start + MAPPING_PAGE_BYTES + offset, flags};
  mappings->alias_bytes += room;
  intervals_add(&mappings->by_host, (Interval){mapping->host, bytes, (uintptr_t)mapping});
  intervals_add(&mappings->by_alias, (Interval){start, room, (uintptr_t)mapping});
}

void mappings_remove(Mappings *mappings, const Mapping *mapping) {
  intervals_remove(&mappings->by_host, mapping->host);
  intervals_remove(&mappings->by_alias,
                   mapping->alias - mapping->host % WIDEST_ACCESS - MAPPING_PAGE_BYTES);
  free((void *)mapping);
}

void mappings_clear(Mappings *mappings) {
  for (const Mapping *last; (last = mappings_find(mappings, 0, UINT64_MAX));)
    mappings_remove(mappings, last);
}

const Mapping *mappings_find(const Mappings *mappings, uint64_t host, uint64_t bytes) {
  return mapping_of(intervals_find(&mappings->by_host, host, bytes));
}

static const Mapping *mapping_near(const Mappings *mappings, uint64_t host, bool writes) {
  const Mapping *mapping = mappings_find(mappings, host, 1);
  if (mapping || writes) return mapping;
  return mappings_find(mappings, host - host % MAPPING_PAGE_BYTES, MAPPING_PAGE_BYTES);
}

static Allocation reach_of(const Mapping *mapping, bool writes) {
  if (!mapping || (writes && mapping->flags & DEVICE_READ_ONLY)) return (Allocation){0};
  return writes ? (Allocation){mapping->host, mapping->bytes} : pages_of(mapping);
}

Allocation mappings_reach(const Mappings *mappings, uint64_t host, bool writes) {
  return reach_of(mapping_near(mappings, host, writes), writes);
}

uint64_t mappings_alias(const Mappings *mappings, uint64_t host, uint64_t bytes, bool writes) {
  const Mapping *mapping = mapping_near(mappings, host, writes);
  if (!mapping || !allocation_holds(reach_of(mapping, writes), host, bytes)) return 0;
  return host - mapping->host + mapping->alias;
}

uint8_t *mappings_bytes(const Mappings *mappings, uint64_t alias) {
  const Mapping *mapping = mapping_of(intervals_below(&mappings->by_alias, alias));
  return (uint8_t *)(alias - mapping->alias + mapping->host);
}

void mappings_read(const Mappings *mappings, uint64_t alias, uint8_t *to, uint64_t bytes) {
  const Mapping *mapping = mapping_of(intervals_find(&mappings->by_alias, alias, 1));
  memset(to, 0, bytes);
  if (!mapping) return;
  Allocation pages = pages_of(mapping);
  uint64_t host = alias - mapping->alias + mapping->host;
  uint64_t first = MAX(host, pages.base), end = MIN(host + bytes, pages.base + pages.bytes);
  if (first < end) memcpy(to + (first - host), (const void *)first, end - first);
}
