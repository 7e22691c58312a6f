#include "sw/runtime/copy.h"

#include <string.h>

#include "sw/runtime/copy_engines.h"
#include "sw/runtime/device.h"
#include "sw/runtime/memory.h"
#include "sw/runtime/module.h"
#include "sw/runtime/turns.h"

enum { MOST_STAGED_BYTES = 64 << 20 }; /* of pageable memory, for all copies that are queued */

static bool is_empty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

/* As with unified addressing on a real GPU, device memory is recognised whatever the call says, but
 * host memory may not be called device memory. */
static cudaError_t check_end(Box box, cudaExtent extent, bool must_be_device, bool is_written,
                             MemoryPlace *place) {
  if (extent.width > box.pitch) return cudaErrorInvalidPitchValue;
  size_t span;
  if (!box.start || (extent.depth > 1 && extent.height > box.rows) ||
      __builtin_mul_overflow(extent.depth - 1, box.rows, &span) ||
      __builtin_add_overflow(span, extent.height - 1, &span) ||
      __builtin_mul_overflow(span, box.pitch, &span) ||
      __builtin_add_overflow(span, extent.width, &span))
    return cudaErrorInvalidValue;
  Region region = memory_region(box.start);
  bool is_pageable = !is_device_address(box.start) && !(region.flags & MEMORY_ANY_MANAGED);
  *place = PLACE_PAGEABLE;
  if (span > region_rest(region, box.start)) return valid_if(is_pageable && !must_be_device);
  *place = region.flags & MEMORY_ANY_HOST ? PLACE_PINNED : PLACE_DEVICE;
  return valid_if(!(region.flags & DEVICE_READ_ONLY && is_written && must_be_device));
}

static cudaError_t copy_rows(Task *task, Box to, Box from, cudaExtent extent, cudaMemcpyKind kind) {
  *task = (Task){0};
  if ((unsigned)kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  if (is_empty(extent)) return cudaSuccess;
  *task = (Task){TASK_COPY, .copy = {to, from, .extent = extent}};
  bool within = kind == cudaMemcpyDeviceToDevice;
  cudaError_t status = check_end(from, extent, within || kind == cudaMemcpyDeviceToHost, false,
                                 &task->copy.from_place);
  return status ? status
                : check_end(to, extent, within || kind == cudaMemcpyHostToDevice, true,
                            &task->copy.to_place);
}

cudaError_t copy_box(Task *task, Box to, Box from, cudaExtent extent, cudaMemcpyKind kind) {
  if (!is_empty(extent) && MAX(to.pitch, from.pitch) > device_properties()->memPitch)
    return cudaErrorInvalidPitchValue;
  return copy_rows(task, to, from, extent, kind);
}

cudaError_t copy_linear(Task *task, void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return copy_rows(task, (Box){to, bytes, 1}, (Box){from, bytes, 1}, make_cudaExtent(bytes, 1, 1),
                   kind);
}

/* The program may change pageable memory as soon as the call returns, so its rows are taken now. */
static bool stage(Task *task) {
  CopyTask *copy = &task->copy, taking = *copy;
  cudaExtent extent = copy->extent;
  size_t bytes = extent.width * extent.height * extent.depth;
  if (work_bytes() + bytes > MOST_STAGED_BYTES) return false;
  task->bytes = xmalloc(bytes);
  task->byte_count = bytes;
  taking.to = copy->from = (Box){task->bytes, extent.width, extent.height};
  copy_move_bytes(&taking);
  return true;
}

/* CUDA's "API synchronization behavior". A call without a stream also waits if managed memory takes
 * part, or if its stream is empty. On a GPU it then ends so soon that programs rely on it. */
static bool must_wait(Task *task, const Stream *queue, bool has_stream) {
  const CopyTask *copy = &task->copy;
  if (copy->to_place == PLACE_PAGEABLE) return true;
  if (copy->to_place == PLACE_PINNED && copy->from_place && copy->from_place != PLACE_DEVICE)
    return true;
  if (has_stream) return copy->from_place == PLACE_PAGEABLE && !stage(task);
  if (!stream_backlog(queue)) return true;
  unsigned kinds = memory_region(copy->to.start).flags | memory_region(copy->from.start).flags;
  return copy->from_place == PLACE_PAGEABLE || kinds & (MEMORY_ANY_HOST | MEMORY_ANY_MANAGED);
}

cudaError_t copy_send(cudaError_t status, const Task *task, cudaStream_t stream) {
  if (status || task->kind != TASK_COPY) return status;
  Task own = *task;
  Stream *queue = stream_of(stream);
  if (queue->capture && stream == SYNCHRONOUS_STREAM)
    return capture_spoil(queue->capture, cudaErrorStreamCaptureUnsupported);
  bool waits = !queue->capture && must_wait(&own, queue, stream != SYNCHRONOUS_STREAM);
  return waits ? stream_add_and_wait(queue, own) : stream_add(queue, own);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream, copy_linear(&task, to, from, bytes, kind));
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream, to_device || from_device
                               ? cudaErrorInvalidDevice
                               : copy_linear(&task, to, from, bytes, cudaMemcpyDeviceToDevice));
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream,
                   copy_box(&task, (Box){to, to_pitch, height}, (Box){from, from_pitch, height},
                            make_cudaExtent(width, height, 1), kind));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, SYNCHRONOUS_STREAM);
}

/* Fills. */

cudaError_t copy_fill(Task *task, Box box, uint32_t pattern, cudaExtent extent) {
  *task = (Task){0};
  if (is_empty(extent)) return cudaSuccess;
  if (extent.height == 1 && extent.depth == 1) box.pitch = extent.width;
  *task = (Task){TASK_COPY, .copy = {box, .extent = extent, .pattern = pattern}};
  return valid_if(!check_end(box, extent, true, true, &task->copy.to_place));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                              cudaStream_t stream) {
  Task task;
  Box box = {pointer.ptr, pointer.pitch, pointer.ysize};
  return COPY_CALL(stream, copy_fill(&task, box, (uint8_t)value * 0x01010101U, extent));
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return cudaMemset3DAsync(pointer, value, extent, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return cudaMemset3DAsync(make_cudaPitchedPtr(pointer, pitch, width, height), value,
                           make_cudaExtent(width, height, 1), stream);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset2DAsync(pointer, pitch, value, width, height, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes) {
  return cudaMemsetAsync(pointer, value, bytes, SYNCHRONOUS_STREAM);
}

/* Symbols. */

cudaError_t copy_symbol(Task *task, const void *symbol, size_t offset, void *other, size_t bytes,
                        cudaMemcpyKind kind, bool to_symbol) {
  Symbol found;
  if (!module_symbol(symbol, &found) || found.is_texture) return cudaErrorInvalidSymbol;
  if (offset > found.bytes || bytes > found.bytes - offset) return cudaErrorInvalidValue;
  if (kind == cudaMemcpyHostToHost ||
      kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
    return cudaErrorInvalidMemcpyDirection;
  char *place = found.device + offset;
  return to_symbol ? copy_linear(task, place, other, bytes, kind)
                   : copy_linear(task, other, place, bytes, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream, copy_symbol(&task, symbol, offset, (void *)from, bytes, kind, true));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream, copy_symbol(&task, symbol, offset, to, bytes, kind, false));
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, SYNCHRONOUS_STREAM);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  Symbol found;
  return DEVICE_CALL(module_symbol(symbol, &found) ? ANSWER(pointer, found.device)
                                                   : cudaErrorInvalidSymbol);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  Symbol found;
  return DEVICE_CALL(module_symbol(symbol, &found) ? ANSWER(bytes, found.bytes)
                                                   : cudaErrorInvalidSymbol);
}
