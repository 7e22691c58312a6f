/* The program's memory. Every kind has one copy, at one address for the host and for kernels; so a
 * copy is a memmove, once the model's caches have been told.
 *
 * What the runtime allocates lies in device memory. What the host already had (registered memory,
 * and clang's __managed__ variables) stays where it is, as a mapping. */
#pragma once

#include "sw/runtime/state.h"

enum { PITCH_ALIGNMENT = 512 };

/* Added to the model's flags. A plain variable, or what a kernel's malloc made, has none of them.
 */
enum {
  MEMORY_DEVICE = DEVICE_OWN_FLAGS,
  MEMORY_POOLED = DEVICE_OWN_FLAGS << 1, /* from cudaMallocAsync, so it outlasts a reset */
  MEMORY_MANAGED = DEVICE_OWN_FLAGS << 2,
  MEMORY_MANAGED_VARIABLE = DEVICE_OWN_FLAGS << 3,
  MEMORY_PINNED = DEVICE_OWN_FLAGS << 4,
  MEMORY_REGISTERED = DEVICE_OWN_FLAGS << 5,
  MEMORY_HOST_FLAG = DEVICE_OWN_FLAGS << 6, /* times those of cudaHostAlloc or cudaHostRegister */

  MEMORY_ANY_MANAGED = MEMORY_MANAGED | MEMORY_MANAGED_VARIABLE,
  MEMORY_ANY_HOST = MEMORY_PINNED | MEMORY_REGISTERED,
};

typedef struct {
  const char *start;
  size_t bytes;
  unsigned flags;
} Region;

/* The allocation or mapping that holds a byte; all zero if there is none. */
Region memory_region(const void *pointer);

/* How many bytes of its region lie from `pointer` on. */
static inline size_t region_rest(Region region, const void *pointer) {
  return region.bytes ? region.bytes - (size_t)((const char *)pointer - region.start) : 0;
}

/* `flags` has one of the kinds. */
cudaError_t memory_allocate(void **pointer, size_t bytes, unsigned flags);
/* Fails unless the allocation is of one of these kinds. */
cudaError_t memory_free(void *pointer, unsigned kinds);

/* Leaves an allocation as if it had been freed and made again. */
void memory_renew(void *pointer);
size_t memory_bytes_left(void);

/* Notes a range that both the host and kernels may use at any time; or, with 0 bytes, no longer. */
void memory_share(const void *pointer, size_t bytes);
bool memory_is_shared(void);
uint64_t memory_shared_digest(void);

/* The same for the few small ranges among those, in which flags are likely to be; 0 with none. */
uint64_t memory_flags_digest(void);

/* Tells the model what the host is about to do to a range. Memory that no kernel can reach is
 * ignored. */
void memory_touch(MemHostAction action, const void *pointer, size_t bytes);

/* The host uses managed, pinned and registered memory with no call. The first lets kernels see what
 * it wrote there, and the second lets it see what they did. */
void memory_before_launch(void);
void memory_after_launch(void);

void memory_reset(void);
