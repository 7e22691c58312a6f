#include "sw/runtime/memory.h"

#include "csim/exec/mappings.h"
#include "sw/runtime/include/cuda.h"

enum { ON_DEVICE = MEMORY_DEVICE | MEMORY_POOLED };

/* Pinned and managed memory may live on the host, so only the rest can fill the device. */
static size_t plain_bytes, pooled_bytes;

static bool was_advised; /* so the L1s may keep copies of what the host writes */

static size_t device_bytes_left(void) {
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
  if (flags & ON_DEVICE && bytes > device_bytes_left()) return cudaErrorMemoryAllocation;
  if (!(flags & ON_DEVICE)) flags |= DEVICE_SHARED;
  *pointer = (void *)device_allocate_flagged(runtime.session->memory, bytes, flags);
  if (!*pointer) return cudaErrorMemoryAllocation;
  if (flags & ON_DEVICE) *(flags & MEMORY_POOLED ? &pooled_bytes : &plain_bytes) += bytes;
  /* An L1 may still own words here that a kernel wrote and freed. */
  memory_touch(flags & ON_DEVICE ? MEM_HOST_ALLOCATE : MEM_HOST_TAKE, *pointer, bytes);
  return cudaSuccess;
}

cudaError_t memory_free(void *pointer, unsigned kinds) {
  if (!pointer) return cudaSuccess;
  Region region = memory_region(pointer);
  if (region.start != pointer || !(region.flags & kinds)) return cudaErrorInvalidValue;
  if (region.flags & ON_DEVICE)
    *(region.flags & MEMORY_POOLED ? &pooled_bytes : &plain_bytes) -= region.bytes;
  memory_touch(MEM_HOST_TAKE, pointer, device_padded(region.bytes));
  memory_touch(MEM_HOST_READ_WRITE, pointer, region.bytes);
  device_free(runtime.session->memory, (uintptr_t)pointer);
  return cudaSuccess;
}

void memory_reset(void) {
  DeviceMemory *memory = runtime.session->memory;
  touch_all(MEM_HOST_TAKE);
  touch_all(MEM_HOST_READ_WRITE);
  device_free_flagged(memory, MEMORY_DEVICE | MEMORY_MANAGED | MEMORY_PINNED | DEVICE_HEAP);
  mappings_clear(device_mappings(memory));
  plain_bytes = 0;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  return DEVICE_CALL(memory_allocate(pointer, bytes, MEMORY_DEVICE));
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return STREAM_CALL(stream, memory_allocate(pointer, bytes, MEMORY_POOLED));
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return STREAM_CALL(stream, memory_free(pointer, ON_DEVICE | MEMORY_MANAGED));
}

cudaError_t cudaFree(void *pointer) { return cudaFreeAsync(pointer, 0); }

static cudaError_t allocate_pitched(void **pointer, size_t *pitch, cudaExtent extent) {
  size_t bytes;
  if (!pitch) return cudaErrorInvalidValue;
  *pitch = (extent.width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
  if (*pitch < extent.width || __builtin_mul_overflow(*pitch, extent.height, &bytes) ||
      __builtin_mul_overflow(bytes, extent.depth, &bytes))
    return cudaErrorMemoryAllocation;
  return memory_allocate(pointer, bytes, MEMORY_DEVICE);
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
  if (free_bytes) *free_bytes = device_bytes_left();
  if (total_bytes) *total_bytes = session_memory_bytes(runtime.session);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
  return DEVICE_CALL(measure(free_bytes, total_bytes));
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
  return (CUresult)cudaMemGetInfo(free_bytes, total_bytes);
}
