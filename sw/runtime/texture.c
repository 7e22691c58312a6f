/* Texture objects, surface objects and texture references. Each is a handle of the session's
 * texture table; a reference is a module's variable that holds one. */
#include <string.h>

#include "sw/runtime/allocation.h"
#include "sw/runtime/array.h"
#include "sw/runtime/device.h"
#include "sw/runtime/module.h"

static cudaError_t view_memory(Texture *texture, const void *texels,
                               const cudaChannelFormatDesc *format, cudaExtent size, size_t pitch) {
  texture->channels = format_channels(format);
  if (!texture->channels) return cudaErrorInvalidChannelDescriptor;
  texture->channel_bytes = (unsigned)format->x / 8;
  texture->kind = (TexelKind)format->f;
  texture->address = (uintptr_t)texels;
  texture->pitch = pitch;
  texture->size[0] = (uint32_t)size.width;
  texture->size[1] = (uint32_t)size.height;
  texture->size[2] = (uint32_t)size.depth;
  size_t row_bytes = size.width * texture->channels * texture->channel_bytes;
  return valid_if(size.width && size.height && row_bytes <= pitch &&
                  MAX(pitch, MAX(size.width, size.height)) <= UINT32_MAX &&
                  (size.height * size.depth - 1) * pitch + row_bytes <=
                      region_rest(memory_region(texels), texels));
}

/* Programs give UINT_MAX, or a size too large, to mean the rest of the allocation. */
static cudaError_t view_linear(Texture *texture, const void *texels,
                               const cudaChannelFormatDesc *format, size_t bytes) {
  if (!format_channels(format)) return cudaErrorInvalidChannelDescriptor;
  bytes = MIN(bytes, region_rest(memory_region(texels), texels));
  size_t width = bytes / (format_channels(format) * (size_t)format->x / 8);
  return view_memory(texture, texels, format, make_cudaExtent(width, 1, 1), bytes);
}

static cudaError_t view_resource(Texture *texture, const cudaResourceDesc *resource) {
  const __typeof__(resource->res) *in = &resource->res;
  cudaArray_const_t array = in->array.array;
  switch (resource->resType) {
    case cudaResourceTypeArray:
      if (!handle_is(HANDLE_ARRAY, array)) return cudaErrorInvalidResourceHandle;
      return view_memory(texture, array->texels, &array->format,
                         make_cudaExtent(array->extent.width, array->rows, array->slices),
                         array->pitch);
    case cudaResourceTypeLinear:
      return view_linear(texture, in->linear.devPtr, &in->linear.desc, in->linear.sizeInBytes);
    case cudaResourceTypePitch2D:
      return view_memory(texture, in->pitch2D.devPtr, &in->pitch2D.desc,
                         make_cudaExtent(in->pitch2D.width, in->pitch2D.height, 1),
                         in->pitch2D.pitchInBytes);
    case cudaResourceTypeMipmappedArray: runtime_unsupported("a mipmapped texture");
  }
  return cudaErrorInvalidValue;
}

static cudaError_t set_sampling(Texture *texture, const cudaTextureDesc *sampling, bool is_linear) {
  if (sampling->sRGB) runtime_unsupported("an sRGB texture");
  if (sampling->readMode > cudaReadModeNormalizedFloat) return cudaErrorInvalidValue;
  bool is_float = texture->kind == TEXEL_FLOAT;
  texture->reads_unit_floats = sampling->readMode == cudaReadModeNormalizedFloat && !is_float;
  if (texture->reads_unit_floats && texture->channel_bytes == 4) return cudaErrorInvalidNormSetting;
  /* Linear memory is fetched by index, and reads as zero outside. */
  for (int i = 0; i < 3; i++) texture->edge[i] = TEXTURE_BORDER;
  if (is_linear) return cudaSuccess;

  if (sampling->filterMode > cudaFilterModeLinear) return cudaErrorInvalidValue;
  texture->is_filtered = sampling->filterMode == cudaFilterModeLinear;
  if (texture->is_filtered && sampling->seamlessCubemap)
    runtime_unsupported("filtering across the faces of a cubemap");
  texture->has_unit_coordinates = sampling->normalizedCoords;
  memcpy(texture->border, sampling->borderColor, sizeof texture->border);
  for (int i = 0; i < 3; i++) {
    TextureEdge edge = (TextureEdge)sampling->addressMode[i];
    if (edge > TEXTURE_BORDER) return cudaErrorInvalidValue;
    /* Wrapping and mirroring need normalized coordinates; without them CUDA clamps. */
    texture->edge[i] = sampling->normalizedCoords || edge == TEXTURE_BORDER ? edge : TEXTURE_CLAMP;
  }
  return texture->is_filtered && !is_float && !texture->reads_unit_floats
             ? cudaErrorInvalidFilterSetting
             : cudaSuccess;
}

static cudaError_t create_object(cudaTextureObject_t *object, const cudaResourceDesc *resource,
                                 const cudaTextureDesc *sampling) {
  Texture texture = {0};
  cudaError_t status = view_resource(&texture, resource);
  if (!status)
    status = set_sampling(&texture, sampling, resource->resType == cudaResourceTypeLinear);
  if (!status) *object = texture_add(&runtime.session->textures, &texture);
  return status;
}

static bool is_aligned(const void *texels) {
  return (uintptr_t)texels % device_properties()->textureAlignment == 0;
}

/* What CUDA asks of an object's memory, which must have `array_flags` if it is an array. */
static bool suits_object(const cudaResourceDesc *resource, unsigned array_flags) {
  const cudaDeviceProp *device = device_properties();
  const __typeof__(resource->res) *in = &resource->res;
  const int *most = device->maxTexture2DLinear;
  size_t texel_bits = format_channels(&in->linear.desc) * (size_t)in->linear.desc.x;
  switch (resource->resType) {
    case cudaResourceTypeArray:
      return !handle_is(HANDLE_ARRAY, in->array.array) || !(array_flags & ~in->array.array->flags);
    case cudaResourceTypeLinear:
      return !array_flags && is_aligned(in->linear.devPtr) &&
             (!texel_bits ||
              in->linear.sizeInBytes / (texel_bits / 8) <= (size_t)device->maxTexture1DLinear);
    case cudaResourceTypePitch2D:
      return !array_flags && is_aligned(in->pitch2D.devPtr) &&
             in->pitch2D.width <= (size_t)most[0] && in->pitch2D.height <= (size_t)most[1] &&
             in->pitch2D.pitchInBytes <= (size_t)most[2] &&
             in->pitch2D.pitchInBytes % device->texturePitchAlignment == 0;
    default: return !array_flags;
  }
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view) {
  if (view) runtime_unsupported("a texture with a resource view");
  return DEVICE_CALL(
      object && resource && sampling &&
              suits_object(resource, sampling->seamlessCubemap ? cudaArrayCubemap : 0)
          ? create_object(object, resource, sampling)
          : cudaErrorInvalidValue);
}

static cudaError_t destroy_object(cudaTextureObject_t object) {
  cudaError_t status = allocation_quiesce();
  return status ? status : valid_if(texture_remove(&runtime.session->textures, object));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return DEVICE_CALL(object ? destroy_object(object) : cudaSuccess);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object, const cudaResourceDesc *resource) {
  return DEVICE_CALL(object && resource && suits_object(resource, cudaArraySurfaceLoadStore)
                         ? create_object(object, resource, &(cudaTextureDesc){0})
                         : cudaErrorInvalidValue);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return cudaDestroyTextureObject(object);
}

/* Binds a reference to a resource, or with NULL to nothing. */
static cudaError_t bind(const textureReference *reference, const cudaResourceDesc *resource) {
  Symbol symbol;
  if (!module_symbol(reference, &symbol) || !symbol.is_texture) return cudaErrorInvalidTexture;
  cudaTextureDesc sampling = {.filterMode = reference->filterMode,
                              .readMode = symbol.read_mode,
                              .sRGB = reference->sRGB,
                              .normalizedCoords = reference->normalized};
  memcpy(sampling.addressMode, reference->addressMode, sizeof sampling.addressMode);
  cudaTextureObject_t object = 0;
  cudaError_t status = allocation_quiesce(); /* earlier launches keep the old binding */
  if (!status && resource) status = create_object(&object, resource, &sampling);
  if (status) return status;
  /* The compiler drops a reference that no kernel reads. */
  cudaTextureObject_t unused = object, *bound = symbol.device ? (void *)symbol.device : &unused;
  texture_remove(&runtime.session->textures, *bound);
  memory_touch(MEM_HOST_TAKE, bound, sizeof *bound);
  *bound = object;
  return cudaSuccess;
}

/* Memory that is not aligned needs an offset, which a kernel must add. Here that is always 0. */
static cudaError_t bind_memory(size_t *offset, const textureReference *reference,
                               cudaResourceDesc resource) {
  if (offset) *offset = 0;
  bool may_move = offset || resource.resType == cudaResourceTypeArray;
  return DEVICE_CALL(may_move || is_aligned(resource.res.linear.devPtr) ? bind(reference, &resource)
                                                                        : cudaErrorInvalidValue);
}

cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *pointer,
                            const cudaChannelFormatDesc *format, size_t bytes) {
  if (!format) return DEVICE_CALL(cudaErrorInvalidChannelDescriptor);
  return bind_memory(offset, reference,
                     (cudaResourceDesc){.resType = cudaResourceTypeLinear,
                                        .res.linear = {(void *)pointer, *format, bytes}});
}

cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference,
                              const void *pointer, const cudaChannelFormatDesc *format,
                              size_t width, size_t height, size_t pitch) {
  if (!format) return DEVICE_CALL(cudaErrorInvalidChannelDescriptor);
  return bind_memory(
      offset, reference,
      (cudaResourceDesc){.resType = cudaResourceTypePitch2D,
                         .res.pitch2D = {(void *)pointer, *format, width, height, pitch}});
}

cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format) {
  (void)format; /* the array knows its own */
  return bind_memory(
      NULL, reference,
      (cudaResourceDesc){.resType = cudaResourceTypeArray, .res.array = {(cudaArray_t)array}});
}

cudaError_t cudaUnbindTexture(const textureReference *reference) {
  return DEVICE_CALL(bind(reference, NULL));
}
