/* Managed memory, and advice about it. Every page has one place here, so most advice is only
 * checked. */
#include "sw/runtime/allocation.h"
#include "sw/runtime/stream.h"
#include "sw/runtime/turns.h"

enum { PAGE_BYTES = 4096 };

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
  return DEVICE_CALL(bytes && (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost)
                         ? allocation_make(pointer, bytes, MEMORY_MANAGED)
                         : cudaErrorInvalidValue);
}

/* CUDA rounds a range out to pages, so it may end in the rest of its allocation's last. */
static bool is_managed(const void *pointer, size_t bytes) {
  Region region = memory_region(pointer);
  return region.flags & MEMORY_ANY_MANAGED && bytes &&
         bytes <= region_rest(region, pointer) + -region.bytes % PAGE_BYTES;
}

static cudaError_t check_location(cudaMemLocation location, cudaMemLocationType last) {
  if (location.type == cudaMemLocationTypeDevice && location.id) return cudaErrorInvalidDevice;
  return valid_if(location.type && location.type <= last &&
                  (location.type != cudaMemLocationTypeHostNuma || location.id >= 0));
}

/* The advice is not for kernels that were launched before it. */
static cudaError_t tell_caches(MemHostAction action, const void *pointer, size_t bytes) {
  turn_settle();
  memory_touch(action, pointer, bytes);
  return runtime.sticky;
}

static cudaError_t advise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  if (!is_managed(pointer, bytes)) return cudaErrorInvalidValue;
  bytes = MIN(bytes, region_rest(memory_region(pointer), pointer));
  switch (advice) {
    case cudaMemAdviseSetReadMostly: return tell_caches(MEM_HOST_READ_MOSTLY, pointer, bytes);
    case cudaMemAdviseUnsetReadMostly: return tell_caches(MEM_HOST_READ_WRITE, pointer, bytes);
    case cudaMemAdviseSetPreferredLocation:
      return check_location(location, cudaMemLocationTypeHostNumaCurrent);
    case cudaMemAdviseUnsetPreferredLocation: return cudaSuccess;
    case cudaMemAdviseSetAccessedBy:
    case cudaMemAdviseUnsetAccessedBy: return check_location(location, cudaMemLocationTypeHost);
  }
  return cudaErrorInvalidValue;
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return DEVICE_CALL(advise(pointer, bytes, advice, location));
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return STREAM_CALL(stream, !flags && is_managed(pointer, bytes)
                                 ? check_location(location, cudaMemLocationTypeHostNumaCurrent)
                                 : cudaErrorInvalidValue);
}

static bool may_attach(cudaStream_t stream, const void *pointer, size_t bytes, unsigned flags) {
  Region region = memory_region(pointer);
  bool is_whole = !bytes || (pointer == region.start && bytes == region.bytes);
  return region.flags & MEMORY_ANY_MANAGED && is_whole &&
         (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
          (flags == cudaMemAttachSingle && !stream_is_legacy(stream)));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes,
                                     unsigned flags) {
  return STREAM_CALL(stream, valid_if(may_attach(stream, pointer, bytes, flags)));
}
