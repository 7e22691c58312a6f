/* Allocation in a stream's order, and the calls about pools. */
#include "sw/runtime/memory.h"
#include "sw/runtime/pool.h"
#include "sw/runtime/stream.h"
#include "sw/runtime/turns.h"

static MemoryPool *chosen; /* by cudaDeviceSetMemPool, or NULL */

static MemoryPool *current_pool(void) { return chosen ? chosen : pool_default(); }

static bool is_the_device(const cudaMemLocation *location) {
  return location && location->type == cudaMemLocationTypeDevice && !location->id;
}

static cudaError_t capture_allocation(Stream *stream, void **pointer, size_t bytes) {
  cudaError_t status = lease_create(pointer, bytes, pool_of_graphs(), NO_STREAM);
  if (status) return status;
  cudaMemPoolProps kind = {cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}};
  NodeContent content = {
      .params = {cudaGraphNodeTypeMemAlloc, .alloc = {kind, .bytesize = bytes, .dptr = *pointer}}};
  return stream_capture(stream, content);
}

static cudaError_t allocate(void **pointer, size_t bytes, MemoryPool *pool, Stream *stream) {
  if (!pointer || !pool_is(pool)) return cudaErrorInvalidValue;
  *pointer = NULL;
  cudaError_t status = stream_allows_work(stream);
  if (status || !bytes) return status;
  if (stream->capture) return capture_allocation(stream, pointer, bytes);
  uint32_t number = stream->route.stream;
  status = lease_create(pointer, bytes, pool, number);
  if (status) turn_settle(); /* other frees are queued */
  if (status && pool_is(pool)) status = lease_create(pointer, bytes, pool, number);
  if (status) return status;
  lease_begin(*pointer);
  lease_release(*pointer);
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return STREAM_CALL(stream, allocate(pointer, bytes, pool, stream_of(stream)));
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return STREAM_CALL(stream, allocate(pointer, bytes, current_pool(), stream_of(stream)));
}

static cudaError_t capture_free(Stream *stream, void *pointer) {
  if (!graph_may_free(stream->capture->graph, pointer)) return cudaErrorInvalidValue;
  lease_hold(pointer);
  return stream_capture(stream,
                        (NodeContent){.params = {cudaGraphNodeTypeMemFree, .free = {pointer}}});
}

static cudaError_t free_in_stream(void *pointer, Stream *stream) {
  cudaError_t status = stream_allows_work(stream);
  if (status || !pointer) return status;
  if (stream->capture) return capture_free(stream, pointer);
  Region region = memory_region(pointer);
  if (!lease_exists(pointer) && region.start == pointer &&
      region.flags & (MEMORY_DEVICE | MEMORY_MANAGED))
    lease_adopt(pointer);
  if (!lease_end(pointer)) return cudaErrorInvalidValue;
  return stream_add(stream, lease_free_task(pointer, stream->route.stream));
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return STREAM_CALL(stream, free_in_stream(pointer, stream_of(stream)));
}

/* Pools. */

#define ON_DEVICE(device, work) DEVICE_CALL((device) ? cudaErrorInvalidDevice : (work))
#define POOL_CALL(pool, work) DEVICE_CALL(pool_is(pool) ? (work) : cudaErrorInvalidValue)

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return ON_DEVICE(device, ANSWER(pool, pool_default()));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return ON_DEVICE(device, ANSWER(pool, current_pool()));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return ON_DEVICE(device, valid_if(pool_is(pool) && (chosen = pool)));
}

static cudaError_t create(cudaMemPool_t *pool, const cudaMemPoolProps *kind) {
  if (!pool || !kind || !kind->allocType) return cudaErrorInvalidValue;
  if (kind->allocType != cudaMemAllocationTypePinned || kind->handleTypes ||
      kind->location.type > cudaMemLocationTypeDevice)
    return cudaErrorNotSupported;
  return is_the_device(&kind->location) ? ANSWER(pool, pool_create(kind->maxSize))
                                        : cudaErrorInvalidValue;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *kind) {
  return DEVICE_CALL(create(pool, kind));
}

static cudaError_t destroy(MemoryPool *pool) {
  if (pool == pool_default()) return cudaErrorInvalidValue;
  if (pool == chosen) chosen = NULL;
  pool_destroy(pool);
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) { return POOL_CALL(pool, destroy(pool)); }

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
  return POOL_CALL(pool, (pool_trim(pool, kept_bytes), cudaSuccess));
}

static int *policy_of(MemoryPool *pool, cudaMemPoolAttr attribute) {
  unsigned place = attribute - cudaMemPoolReuseFollowEventDependencies;
  return place < COUNT_OF(pool->reuse) ? &pool->reuse[place] : NULL;
}

static cudaError_t get_attribute(MemoryPool *pool, cudaMemPoolAttr attribute, void *value) {
  if (policy_of(pool, attribute)) return ANSWER((int *)value, *policy_of(pool, attribute));
  const uint64_t counts[] = {pool->threshold, pool->reserved, pool->reserved_high, pool->used,
                             pool->used_high};
  unsigned place = attribute - cudaMemPoolAttrReleaseThreshold;
  return place < COUNT_OF(counts) ? ANSWER((uint64_t *)value, counts[place])
                                  : cudaErrorInvalidValue;
}

static cudaError_t set_attribute(MemoryPool *pool, cudaMemPoolAttr attribute, const void *value) {
  if (!value) return cudaErrorInvalidValue;
  if (policy_of(pool, attribute))
    return ANSWER(policy_of(pool, attribute), *(const int *)value != 0);
  const uint64_t *count = value;
  if (attribute == cudaMemPoolAttrReleaseThreshold)
    pool->threshold = *count;
  else if (attribute == cudaMemPoolAttrReservedMemHigh && !*count)
    pool->reserved_high = pool->reserved;
  else if (attribute == cudaMemPoolAttrUsedMemHigh && !*count)
    pool->used_high = pool->used;
  else
    return cudaErrorInvalidValue;
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return POOL_CALL(pool, get_attribute(pool, attribute, value));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return POOL_CALL(pool, set_attribute(pool, attribute, value));
}

/* A pool's own device can always read and write it, and there is no other. */
static bool grants_what_is_so(const cudaMemAccessDesc *list, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!list || !is_the_device(&list[i].location) ||
        list[i].flags != cudaMemAccessFlagsProtReadWrite)
      return false;
  return true;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list, size_t count) {
  return POOL_CALL(pool, valid_if(grants_what_is_so(list, count)));
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return POOL_CALL(pool, is_the_device(location) ? ANSWER(flags, cudaMemAccessFlagsProtReadWrite)
                                                 : cudaErrorInvalidValue);
}

/* The memory of graphs. */

static cudaMemPoolAttr as_pool_attribute(cudaGraphMemAttributeType attribute) {
  static const cudaMemPoolAttr same[] = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                         cudaMemPoolAttrReservedMemCurrent,
                                         cudaMemPoolAttrReservedMemHigh};
  return attribute < COUNT_OF(same) ? same[attribute] : 0;
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return ON_DEVICE(device, get_attribute(pool_of_graphs(), as_pool_attribute(attribute), value));
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return ON_DEVICE(device, set_attribute(pool_of_graphs(), as_pool_attribute(attribute), value));
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return ON_DEVICE(device, (pool_trim(pool_of_graphs(), 0), cudaSuccess));
}
