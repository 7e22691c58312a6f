/* The host's own memory, opened to kernels where it lies: there is one copy, at one address.
 *
 * The host's addresses differ from run to run, and cycles must not. So the timing model knows a
 * mapping by an alias, which depends only on the mappings made before, and on the four low bits of
 * its address, which keep accesses aligned.
 *
 * A store must fall inside a mapping. A load may stray into the rest of its first and last pages.
 */
#pragma once

#include "csim/exec/addresses.h"
#include "csim/exec/intervals.h"

#define ALIAS_BASE (UINT64_C(1) << 60)
#define ALIAS_SPAN ALIAS_BASE

enum { MAPPING_PAGE_BYTES = 4096 };

typedef struct {
  uint64_t host, bytes, alias;
  unsigned flags; /* DEVICE_READ_ONLY, and the caller's own */
} Mapping;

/* Zero-initialise it. */
typedef struct Mappings {
  Intervals by_host, by_alias; /* their values are the Mappings */
  uint64_t alias_bytes;        /* given out so far */
} Mappings;

static inline bool is_alias(uint64_t address) { return address - ALIAS_BASE < ALIAS_SPAN; }

/* The range must not be empty, nor overlap a mapping. */
void mappings_add(Mappings *mappings, const void *host, uint64_t bytes, unsigned flags);
void mappings_remove(Mappings *mappings, const Mapping *mapping);
void mappings_clear(Mappings *mappings);

/* A mapping that overlaps a range of the host's, or NULL. */
const Mapping *mappings_find(const Mappings *mappings, uint64_t host, uint64_t bytes);

/* A range around a byte of the host's that a kernel may read, or write; empty if there is none. */
Allocation mappings_reach(const Mappings *mappings, uint64_t host, bool writes);

/* The alias of a range that a kernel may read, or write; 0 if it may not. */
uint64_t mappings_alias(const Mappings *mappings, uint64_t host, uint64_t bytes, bool writes);

/* Where the byte at an alias is. Its line may reach outside the host's pages, so touch only the
 * bytes that a kernel did; or read through mappings_read, which gives zeros outside. */
uint8_t *mappings_bytes(const Mappings *mappings, uint64_t alias);
void mappings_read(const Mappings *mappings, uint64_t alias, uint8_t *to, uint64_t bytes);
