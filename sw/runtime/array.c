#include "sw/runtime/array.h"

#include "sw/runtime/allocation.h"
#include "sw/runtime/copy.h"
#include "sw/runtime/device.h"

enum { CUBE_FACES = 6 };

unsigned format_channels(const cudaChannelFormatDesc *format) {
  if (!format || (unsigned)format->f > cudaChannelFormatKindFloat) return 0;
  int bits = format->x;
  if (bits != 32 && bits != 16 && (bits != 8 || format->f == cudaChannelFormatKindFloat)) return 0;
  if (format->z || format->w)
    return format->y == bits && format->z == bits && format->w == bits ? 4 : 0;
  return !format->y ? 1 : format->y == bits ? 2 : 0;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return (cudaChannelFormatDesc){x, y, z, w, kind};
}

/* Each side is from 1 to its limit, or 0 where the limit is. */
static bool has_sides(cudaExtent extent, int width, int height, int depth) {
  return extent.width - 1 < (size_t)width &&
         (height ? extent.height - 1 < (size_t)height : !extent.height) &&
         (depth ? extent.depth - 1 < (size_t)depth : !extent.depth);
}

/* The device's limits for surfaces are those for textures, but for the two that are chosen here. */
static bool is_valid_shape(cudaExtent extent, unsigned flags) {
  const cudaDeviceProp *device = device_properties();
  bool is_surface = flags & cudaArraySurfaceLoadStore;
  const int *flat = device->maxTexture2D, *gathered = device->maxTexture2DGather;
  const int *solid = device->maxTexture3D, *deep = is_surface ? solid : device->maxTexture3DAlt;
  const int *rows = device->maxTexture1DLayered, *sheets = device->maxTexture2DLayered;
  const int *cubes = device->maxTextureCubemapLayered;
  bool is_cubes = extent.width == extent.height && extent.depth % CUBE_FACES == 0;
  switch (flags & ~(unsigned)cudaArraySurfaceLoadStore) {
    case cudaArrayDefault:
      return has_sides(extent, is_surface ? device->maxSurface1D : device->maxTexture1D, 0, 0) ||
             has_sides(extent, flat[0], flat[1], 0) ||
             has_sides(extent, solid[0], solid[1], solid[2]) ||
             has_sides(extent, deep[0], deep[1], deep[2]);
    case cudaArrayTextureGather: return has_sides(extent, gathered[0], gathered[1], 0);
    case cudaArrayLayered:
      return has_sides(extent, rows[0], 0, rows[1]) ||
             has_sides(extent, sheets[0], sheets[1], sheets[2]);
    case cudaArrayCubemap: return is_cubes && has_sides(extent, cubes[0], cubes[0], CUBE_FACES);
    case cudaArrayCubemap | cudaArrayLayered:
      return is_cubes && has_sides(extent, cubes[0], cubes[0], cubes[1]);
    default: return false;
  }
}

static cudaError_t allocate_array(cudaArray_t *result, const cudaChannelFormatDesc *format,
                                  cudaExtent extent, unsigned flags) {
  if (!result || !format || !is_valid_shape(extent, flags)) return cudaErrorInvalidValue;
  if (!format_channels(format)) return cudaErrorInvalidChannelDescriptor;
  cudaArray array = {.format = *format, .extent = extent, .flags = flags};
  array.texel_bytes = format_channels(format) * (size_t)format->x / 8;
  array.pitch = extent.width * array.texel_bytes;
  array.rows = MAX(extent.height, 1);
  array.slices = MAX(extent.depth, 1);
  cudaError_t status =
      allocation_make(&array.texels, array.pitch * array.rows * array.slices, MEMORY_DEVICE);
  if (status) return status;
  *result = handle_create(HANDLE_ARRAY, sizeof array);
  **result = array;
  return cudaSuccess;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
  return DEVICE_CALL(allocate_array(array, format, extent, flags));
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, make_cudaExtent(width, height, 0), flags);
}

static cudaError_t free_array(cudaArray_t array) {
  if (!handle_is(HANDLE_ARRAY, array)) return array ? cudaErrorInvalidResourceHandle : cudaSuccess;
  cudaError_t status = allocation_free(array->texels, MEMORY_DEVICE);
  return status ? status : handle_destroy(HANDLE_ARRAY, array);
}

cudaError_t cudaFreeArray(cudaArray_t array) { return DEVICE_CALL(free_array(array)); }

static cudaError_t describe_array(cudaChannelFormatDesc *format, cudaExtent *extent,
                                  unsigned *flags, cudaArray_const_t array) {
  if (!handle_is(HANDLE_ARRAY, array)) return cudaErrorInvalidResourceHandle;
  if (format) *format = array->format;
  if (extent) *extent = array->extent;
  if (flags) *flags = array->flags;
  return cudaSuccess;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  return DEVICE_CALL(describe_array(format, extent, flags, array));
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  return DEVICE_CALL(format ? describe_array(format, NULL, NULL, array) : cudaErrorInvalidValue);
}

/* Copies. */

/* One end of a copy: an array or else pitched memory, and a place in it whose x is in bytes. */
typedef struct {
  cudaArray_const_t array;
  cudaPitchedPtr memory;
  cudaPos at;
} End;

static End in_array(cudaArray_const_t array, size_t x, size_t y) {
  return (End){.array = array, .at = {x, y, 0}};
}

static End in_memory(const void *pointer, size_t pitch) {
  return (End){.memory = {.ptr = (void *)pointer, .pitch = pitch}};
}

static bool fits(size_t start, size_t count, size_t limit) {
  return start <= limit && count <= limit - start;
}

static cudaError_t find_box(End end, cudaExtent extent, Box *box) {
  cudaArray_const_t array = end.array;
  if (!array == !end.memory.ptr) return cudaErrorInvalidValue;
  if (array && !handle_is(HANDLE_ARRAY, array)) return cudaErrorInvalidResourceHandle;
  if (array && end.at.x % array->texel_bytes) return cudaErrorInvalidValue;
  *box = array ? (Box){array->texels, array->pitch, array->rows}
               : (Box){end.memory.ptr, end.memory.pitch, end.memory.ysize};
  if (!array && extent.width > box->pitch) return cudaErrorInvalidPitchValue;
  /* Memory that is one slice need not state its height. */
  bool has_rows = box->rows || end.at.z;
  if (!fits(end.at.x, extent.width, box->pitch) ||
      (has_rows && !fits(end.at.y, extent.height, box->rows)) ||
      (array && !fits(end.at.z, extent.depth, array->slices)))
    return cudaErrorInvalidValue;
  box->start = (const char *)box->start + (end.at.z * box->rows + end.at.y) * box->pitch + end.at.x;
  return cudaSuccess;
}

static cudaError_t copy_ends(Task *task, End to, End from, cudaExtent extent, cudaMemcpyKind kind) {
  if (!extent.width || !extent.height || !extent.depth)
    return copy_linear(task, NULL, NULL, 0, kind);
  Box to_box, from_box;
  cudaError_t status = find_box(to, extent, &to_box);
  if (!status) status = find_box(from, extent, &from_box);
  return status ? status : copy_box(task, to_box, from_box, extent, kind);
}

/* Where an array takes part, its x and the width count its texels. */
cudaError_t copy_3d(Task *task, const cudaMemcpy3DParms *copy) {
  if (!copy) return cudaErrorInvalidValue;
  End to = {copy->dstArray, copy->dstPtr, copy->dstPos};
  End from = {copy->srcArray, copy->srcPtr, copy->srcPos};
  size_t to_unit = handle_is(HANDLE_ARRAY, to.array) ? to.array->texel_bytes : 1;
  size_t from_unit = handle_is(HANDLE_ARRAY, from.array) ? from.array->texel_bytes : 1;
  if (to.array && from.array && to_unit != from_unit) return cudaErrorInvalidValue;
  cudaExtent extent = copy->extent;
  if (__builtin_mul_overflow(to.at.x, to_unit, &to.at.x) ||
      __builtin_mul_overflow(from.at.x, from_unit, &from.at.x) ||
      __builtin_mul_overflow(extent.width, MAX(to_unit, from_unit), &extent.width))
    return cudaErrorInvalidValue;
  return copy_ends(task, to, from, extent, copy->kind);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream, copy_3d(&task, copy));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  return cudaMemcpy3DAsync(copy, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream, copy_ends(&task, in_array(to, x, y), in_memory(from, pitch),
                                     make_cudaExtent(width, height, 1), kind));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  Task task;
  return COPY_CALL(stream, copy_ends(&task, in_memory(to, pitch), in_array(from, x, y),
                                     make_cudaExtent(width, height, 1), kind));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, kind, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, kind, SYNCHRONOUS_STREAM);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  Task task;
  return COPY_CALL(SYNCHRONOUS_STREAM,
                   copy_ends(&task, in_array(to, to_x, to_y), in_array(from, from_x, from_y),
                             make_cudaExtent(width, height, 1), kind));
}

/* The old calls copy a run of bytes that goes on from row to row. NULL if it starts outside. */
static void *run_start(cudaArray_const_t array, size_t x, size_t y) {
  if (!handle_is(HANDLE_ARRAY, array) || x >= array->pitch || y >= array->rows) return NULL;
  return (char *)array->texels + y * array->pitch + x;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              cudaMemcpyKind kind) {
  Task task;
  return COPY_CALL(SYNCHRONOUS_STREAM, copy_linear(&task, run_start(to, x, y), from, bytes, kind));
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  Task task;
  return COPY_CALL(SYNCHRONOUS_STREAM, copy_linear(&task, to, run_start(from, x, y), bytes, kind));
}
