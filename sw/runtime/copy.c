#include "sw/runtime/copy.h"

#include <string.h>

#include "sw/runtime/device.h"
#include "sw/runtime/memory.h"
#include "sw/runtime/module.h"

static char *row_of(Box box, size_t y, size_t z) {
  return (char *)box.start + (z * box.rows + y) * box.pitch;
}

static bool is_empty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

/* Checks one end, and tells the model. As with unified addressing on a real GPU, device memory is
 * recognised whatever the call says, but host memory may not be called device memory. */
static cudaError_t prepare(Box box, cudaExtent extent, bool must_be_device, MemHostAction action) {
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
  if (span > region_rest(region, box.start)) return valid_if(is_pageable && !must_be_device);
  if (region.flags & DEVICE_READ_ONLY && action == MEM_HOST_WRITE && must_be_device)
    return cudaErrorInvalidValue;
  /* Copying to the host's memory must not fill the L2. */
  if (!(region.flags & MEMORY_ANY_HOST)) memory_touch(action, box.start, span);
  return cudaSuccess;
}

static cudaError_t copy_rows(Box to, Box from, cudaExtent extent, cudaMemcpyKind kind) {
  if ((unsigned)kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  if (is_empty(extent)) return cudaSuccess;
  bool within = kind == cudaMemcpyDeviceToDevice;
  cudaError_t status =
      prepare(from, extent, within || kind == cudaMemcpyDeviceToHost, MEM_HOST_READ);
  if (!status)
    status = prepare(to, extent, within || kind == cudaMemcpyHostToDevice, MEM_HOST_WRITE);
  for (size_t z = 0; !status && z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y++)
      memmove(row_of(to, y, z), row_of(from, y, z), extent.width);
  return status;
}

cudaError_t copy_box(Box to, Box from, cudaExtent extent, cudaMemcpyKind kind) {
  if (!is_empty(extent) && MAX(to.pitch, from.pitch) > device_properties()->memPitch)
    return cudaErrorInvalidPitchValue;
  return copy_rows(to, from, extent, kind);
}

cudaError_t copy_linear(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return copy_rows((Box){to, bytes, 1}, (Box){from, bytes, 1}, make_cudaExtent(bytes, 1, 1), kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return STREAM_CALL(stream, copy_linear(to, from, bytes, kind));
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind, 0);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return STREAM_CALL(stream, to_device || from_device
                                 ? cudaErrorInvalidDevice
                                 : copy_linear(to, from, bytes, cudaMemcpyDeviceToDevice));
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, 0);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return STREAM_CALL(stream, copy_box((Box){to, to_pitch, height}, (Box){from, from_pitch, height},
                                      make_cudaExtent(width, height, 1), kind));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, 0);
}

/* Fills. */

static cudaError_t fill_box(Box box, int value, cudaExtent extent) {
  if (is_empty(extent)) return cudaSuccess;
  if (extent.height == 1 && extent.depth == 1) box.pitch = extent.width;
  if (prepare(box, extent, true, MEM_HOST_WRITE)) return cudaErrorInvalidValue;
  for (size_t z = 0; z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y++) memset(row_of(box, y, z), value, extent.width);
  return cudaSuccess;
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return STREAM_CALL(stream,
                     fill_box((Box){pointer.ptr, pointer.pitch, pointer.ysize}, value, extent));
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return cudaMemset3DAsync(pointer, value, extent, 0);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return cudaMemset3DAsync(make_cudaPitchedPtr(pointer, pitch, width, height), value,
                           make_cudaExtent(width, height, 1), stream);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset2DAsync(pointer, pitch, value, width, height, 0);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes) {
  return cudaMemsetAsync(pointer, value, bytes, 0);
}

/* Symbols. */

/* Copies to a symbol from `other`, or the reverse. */
static cudaError_t copy_symbol(const void *symbol, size_t offset, void *other, size_t bytes,
                               cudaMemcpyKind kind, bool to_symbol) {
  Symbol found;
  if (!module_symbol(symbol, &found) || found.is_texture) return cudaErrorInvalidSymbol;
  if (offset > found.bytes || bytes > found.bytes - offset) return cudaErrorInvalidValue;
  if (kind == cudaMemcpyHostToHost ||
      kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
    return cudaErrorInvalidMemcpyDirection;
  char *place = found.device + offset;
  return to_symbol ? copy_linear(place, other, bytes, kind)
                   : copy_linear(other, place, bytes, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return STREAM_CALL(stream, copy_symbol(symbol, offset, (void *)from, bytes, kind, true));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return STREAM_CALL(stream, copy_symbol(symbol, offset, to, bytes, kind, false));
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, 0);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, 0);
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
