/* Pinned and registered memory: the host's, and always mapped for kernels. */
#include <sys/mman.h>
#include <unistd.h>

#include "csim/exec/mappings.h"
#include "sw/runtime/allocation.h"
#include "sw/runtime/runtime.h"

static unsigned keep_flags(unsigned flags) {
  return (flags | cudaHostAllocMapped) * MEMORY_HOST_FLAG;
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  enum { KNOWN = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined };
  return DEVICE_CALL(flags <= KNOWN
                         ? allocation_make(pointer, bytes, MEMORY_PINNED | keep_flags(flags))
                         : cudaErrorInvalidValue);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, 0);
}

cudaError_t cudaFreeHost(void *pointer) {
  return DEVICE_CALL(allocation_free(pointer, MEMORY_PINNED));
}

/* Whether the host has the pages, and may read or write them. Linux before 5.14 knows no such
 * advice, and refuses it for an empty range too. */
static bool is_accessible(char *pointer, size_t bytes, bool writes) {
  size_t before = (uintptr_t)pointer % (size_t)getpagesize();
  int advice = writes ? MADV_POPULATE_WRITE : MADV_POPULATE_READ;
  char *first = pointer - before;
  return bytes <= PTRDIFF_MAX && msync(first, before + bytes, MS_ASYNC) == 0 &&
         (madvise(first, before + bytes, advice) == 0 || madvise(first, 0, advice) != 0);
}

static cudaError_t register_host(void *pointer, size_t bytes, unsigned flags) {
  enum {
    KNOWN = cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
            cudaHostRegisterReadOnly
  };
  if (!bytes || flags > KNOWN || is_device_address(pointer)) return cudaErrorInvalidValue;
  Mappings *mappings = device_mappings(runtime.session->memory);
  const Mapping *other = mappings_find(mappings, (uintptr_t)pointer, bytes);
  if (other)
    return other->flags & MEMORY_REGISTERED ? cudaErrorHostMemoryAlreadyRegistered
                                            : cudaErrorInvalidValue;
  bool writes = !(flags & cudaHostRegisterReadOnly);
  if (!is_accessible(pointer, bytes, writes)) return cudaErrorInvalidValue;
  mappings_add(mappings, pointer, bytes,
               MEMORY_REGISTERED | keep_flags(flags) | (writes ? 0 : DEVICE_READ_ONLY));
  memory_share(pointer, bytes);
  return cudaSuccess;
}

/* The L1s need not be told: they own none of it between kernels, and its alias dies with it. */
static cudaError_t unregister_host(void *pointer) {
  Region region = memory_region(pointer);
  if (pointer && !region.bytes) return cudaErrorHostMemoryNotRegistered;
  if (!(region.flags & MEMORY_REGISTERED) || region.start != pointer) return cudaErrorInvalidValue;
  cudaError_t status = allocation_quiesce();
  if (status) return status;
  Mappings *mappings = device_mappings(runtime.session->memory);
  const Mapping *mapping = mappings_find(mappings, (uintptr_t)pointer, 1);
  if (!mapping) return cudaErrorHostMemoryNotRegistered; /* by another thread, meanwhile */
  mappings_remove(mappings, mapping);
  memory_share(pointer, 0);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
  return DEVICE_CALL(register_host(pointer, bytes, flags));
}

cudaError_t cudaHostUnregister(void *pointer) { return DEVICE_CALL(unregister_host(pointer)); }

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags) {
  return DEVICE_CALL(!flags && memory_region(host).flags & (MEMORY_ANY_HOST | MEMORY_ANY_MANAGED)
                         ? ANSWER(device, host)
                         : cudaErrorInvalidValue);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *host) {
  return DEVICE_CALL(memory_region(host).flags & MEMORY_ANY_HOST
                         ? ANSWER(flags, memory_region(host).flags / MEMORY_HOST_FLAG)
                         : cudaErrorInvalidValue);
}
