#include "sw/runtime/allocation.h"

#include "sw/runtime/capture.h"
#include "sw/runtime/pool.h"
#include "sw/runtime/runtime.h"
#include "sw/runtime/turns.h"

cudaError_t allocation_make(void **pointer, size_t bytes, unsigned flags) {
  cudaError_t status = captures_allow_unsafe_call();
  if (!status && bytes > memory_bytes_left()) turn_settle();
  return status ? status : memory_allocate(pointer, bytes, flags);
}

cudaError_t allocation_quiesce(void) {
  cudaError_t status = captures_allow_unsafe_call();
  return status ? status : turn_wait_for_all();
}

cudaError_t allocation_free(void *pointer, unsigned kinds) {
  if (!pointer) return cudaSuccess;
  Region region = memory_region(pointer);
  if (region.start != pointer || !(region.flags & kinds)) return cudaErrorInvalidValue;
  cudaError_t status = allocation_quiesce();
  return status ? status : memory_free(pointer, kinds);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  return DEVICE_CALL(allocation_make(pointer, bytes, MEMORY_DEVICE));
}

/* CUDA does not wait here for work that uses a pool's memory, so neither may this for ever. */
static cudaError_t free_leased(void *pointer) {
  cudaError_t status = captures_allow_unsafe_call();
  if (status) return status;
  turn_settle();
  if (!lease_end(pointer)) return cudaErrorInvalidValue;
  lease_release(pointer);
  return runtime.sticky;
}

cudaError_t cudaFree(void *pointer) {
  return DEVICE_CALL(lease_exists(pointer)
                         ? free_leased(pointer)
                         : allocation_free(pointer, MEMORY_DEVICE | MEMORY_MANAGED));
}

static cudaError_t allocate_pitched(void **pointer, size_t *pitch, cudaExtent extent) {
  size_t bytes;
  if (!pitch) return cudaErrorInvalidValue;
  *pitch = (extent.width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
  if (*pitch < extent.width || __builtin_mul_overflow(*pitch, extent.height, &bytes) ||
      __builtin_mul_overflow(bytes, extent.depth, &bytes))
    return cudaErrorMemoryAllocation;
  return allocation_make(pointer, bytes, MEMORY_DEVICE);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  return DEVICE_CALL(allocate_pitched(pointer, pitch, make_cudaExtent(width, height, 1)));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  if (!pointer) return DEVICE_CALL(cudaErrorInvalidValue);
  *pointer = make_cudaPitchedPtr(NULL, 0, extent.width, extent.height);
  return DEVICE_CALL(allocate_pitched(&pointer->ptr, &pointer->pitch, extent));
}

static cudaPointerAttributes describe_pointer(void *pointer) {
  Region region = memory_region(pointer);
  if (!region.bytes)
    return (cudaPointerAttributes){.device = cudaInvalidDeviceId, .hostPointer = pointer};
  cudaMemoryType type = region.flags & MEMORY_ANY_HOST      ? cudaMemoryTypeHost
                        : region.flags & MEMORY_ANY_MANAGED ? cudaMemoryTypeManaged
                                                            : cudaMemoryTypeDevice;
  return (cudaPointerAttributes){.type = type,
                                 .devicePointer = pointer,
                                 .hostPointer = type == cudaMemoryTypeDevice ? NULL : pointer};
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  return DEVICE_CALL(ANSWER(attributes, describe_pointer((void *)pointer)));
}

static cudaError_t measure(size_t *free_bytes, size_t *total_bytes) {
  if (free_bytes) *free_bytes = memory_bytes_left();
  if (total_bytes) *total_bytes = session_memory_bytes(runtime.session);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
  return DEVICE_CALL(measure(free_bytes, total_bytes));
}
