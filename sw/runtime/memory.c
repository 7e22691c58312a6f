#include "sw/runtime/memory.h"

#include <xxhash.h>

#include "csim/exec/check/checker.h"
#include "csim/exec/mappings.h"
#include "sw/session/flight.h"

enum { ON_DEVICE = MEMORY_DEVICE | MEMORY_POOLED };

/* Pinned and managed memory may live on the host, so only the rest can fill the device. */
static size_t plain_bytes, pooled_bytes;

static bool was_advised; /* so the L1s may keep copies of what the host writes */

static struct {
  const void *key;
  size_t value;
} *shared; /* stb_ds map */

void memory_share(const void *pointer, size_t bytes) {
  if (bytes)
    hmput(shared, pointer, bytes);
  else if (shared)
    (void)hmdel(shared, pointer);
}

bool memory_is_shared(void) { return hmlenu(shared); }

uint64_t memory_shared_digest(void) {
  uint64_t digest = 0;
  for (size_t i = 0; i < hmlenu(shared); i++)
    digest = XXH3_64bits_withSeed(shared[i].key, shared[i].value, digest);
  return digest;
}

uint64_t memory_flags_digest(void) {
  enum { MOST_RANGES = 64, MOST_BYTES = 4096, MOST_IN_ALL = 16384 }; /* as docs/streams.md says */
  uint64_t digest = 0;
  for (size_t i = 0, bytes = 0; i < MIN(hmlenu(shared), MOST_RANGES); i++)
    if (shared[i].value <= MOST_BYTES && (bytes += shared[i].value) <= MOST_IN_ALL)
      digest = XXH3_64bits_withSeed(shared[i].key, shared[i].value, digest);
  return digest;
}

size_t memory_bytes_left(void) {
  return session_memory_bytes(runtime.session) - plain_bytes - pooled_bytes;
}

Region memory_region(const void *pointer) {
  DeviceMemory *memory = runtime.session->memory;
  if (is_device_address(pointer)) {
    Allocation found;
    unsigned flags = device_flags(memory, (uintptr_t)pointer, &found);
    return (Region){(const char *)found.base, found.bytes, flags};
  }
  const Mapping *found = mappings_find(device_mappings(memory), (uintptr_t)pointer, 1);
  return found ? (Region){(const char *)found->host, found->bytes, found->flags} : (Region){0};
}

void memory_touch(MemHostAction action, const void *pointer, size_t bytes) {
  uint64_t address = (uintptr_t)pointer;
  if (!is_device_address(pointer))
    address = mappings_alias(device_mappings(runtime.session->memory), address, bytes, false);
  if (address) gpu_host(runtime.session->gpu, action, address, bytes);
  Checker *checker = runtime.session->checker;
  bool is_new = action == MEM_HOST_ALLOCATE &&
                !(device_flags(runtime.session->memory, address, &(Allocation){0}) & DEVICE_SHARED);
  if (checker && (is_new || action == MEM_HOST_WRITE || action == MEM_HOST_READ_WRITE))
    checker_set_unwritten(checker, address, bytes, is_new);
  was_advised |= action == MEM_HOST_READ_MOSTLY;
}

static void touch_all(MemHostAction action) {
  gpu_host(runtime.session->gpu, action, 0, MEM_UNBACKED);
}

void memory_before_launch(void) {
  if (was_advised) touch_all(MEM_HOST_YIELD);
}

void memory_after_launch(void) { touch_all(MEM_HOST_RESUME); }

cudaError_t memory_allocate(void **pointer, size_t bytes, unsigned flags) {
  if (!pointer) return cudaErrorInvalidValue;
  *pointer = NULL;
  if (!bytes) return cudaSuccess;
  if (flags & ON_DEVICE && bytes > memory_bytes_left()) return cudaErrorMemoryAllocation;
  if (!(flags & ON_DEVICE)) flags |= DEVICE_SHARED;
  *pointer = (void *)device_allocate_flagged(runtime.session->memory, bytes, flags);
  if (!*pointer) return cudaErrorMemoryAllocation;
  if (flags & ON_DEVICE) *(flags & MEMORY_POOLED ? &pooled_bytes : &plain_bytes) += bytes;
  if (flags & DEVICE_SHARED) memory_share(*pointer, bytes);
  /* An L1 may still own words here that a kernel wrote and freed. */
  memory_touch(flags & ON_DEVICE ? MEM_HOST_ALLOCATE : MEM_HOST_TAKE, *pointer, bytes);
  return cudaSuccess;
}

static void withdraw(Region region) {
  memory_touch(MEM_HOST_TAKE, region.start, device_padded(region.bytes));
  memory_touch(MEM_HOST_READ_WRITE, region.start, region.bytes);
}

void memory_renew(void *pointer) {
  Region region = memory_region(pointer);
  withdraw(region);
  memset(pointer, 0, device_padded(region.bytes));
  memory_touch(MEM_HOST_ALLOCATE, pointer, region.bytes);
}

cudaError_t memory_free(void *pointer, unsigned kinds) {
  if (!pointer) return cudaSuccess;
  Region region = memory_region(pointer);
  if (region.start != pointer || !(region.flags & kinds)) return cudaErrorInvalidValue;
  if (region.flags & ON_DEVICE)
    *(region.flags & MEMORY_POOLED ? &pooled_bytes : &plain_bytes) -= region.bytes;
  withdraw(region);
  memory_share(pointer, 0);
  flights_forget_allocations(runtime.session);
  device_free(runtime.session->memory, (uintptr_t)pointer);
  return cudaSuccess;
}

void memory_reset(void) {
  DeviceMemory *memory = runtime.session->memory;
  touch_all(MEM_HOST_TAKE);
  touch_all(MEM_HOST_READ_WRITE);
  if (runtime.session->checker)
    checker_set_unwritten(runtime.session->checker, DEVICE_BASE, DEVICE_SPAN, false);
  device_free_flagged(memory, MEMORY_DEVICE | MEMORY_MANAGED | MEMORY_PINNED | DEVICE_HEAP);
  mappings_clear(device_mappings(memory));
  hmfree(shared);
  plain_bytes = 0;
}
