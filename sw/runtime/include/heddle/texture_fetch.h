/* The device's side of textures and surfaces. */
#pragma once

#define HEDDLE_LIST(...) __VA_ARGS__

namespace __heddle {
/* Narrows the four channels that `tex` returns to a texel. */
template <class T, class Wide>
HEDDLE_DEVICE T texel_of(const Wide *wide) {
  typedef typename Texel<T>::Channel Channel;
  Channel channels[4] = {(Channel)wide[0], (Channel)wide[1], (Channel)wide[2], (Channel)wide[3]};
  T texel;
  __builtin_memcpy(&texel, channels, sizeof texel);
  return texel;
}

/* What a fetch through a reference returns. */
template <class T, cudaTextureReadMode mode>
struct Fetched {
  typedef T Type;
};
template <class T>
struct Fetched<T, cudaReadModeNormalizedFloat> {
  typedef typename Texel<T>::Normalized Type;
};
}  // namespace __heddle

/* One `tex` instruction, for channels of type Wide. Operand 4 is the handle. */
#define HEDDLE_TEX(name, Wide, constraint, instruction, vector, parameters, operands)        \
  HEDDLE_DEVICE void __heddle_##name(Wide *wide, cudaTextureObject_t handle,                 \
                                     HEDDLE_LIST parameters) {                               \
    asm(instruction " {%0, %1, %2, %3}, [%4, " vector "];"                                   \
        : constraint(wide[0]), constraint(wide[1]), constraint(wide[2]), constraint(wide[3]) \
        : "l"(handle), HEDDLE_LIST operands);                                                \
  }

/* A fetch function in its three forms: from an object, into a pointer, and from a reference. */
#define HEDDLE_FETCH(name, shape, geometry, index, vector, parameters, arguments, operands)        \
  HEDDLE_TEX(name, float, "=f", "tex." geometry ".v4.f32." index, vector, parameters, operands)    \
  HEDDLE_TEX(name, int, "=r", "tex." geometry ".v4.s32." index, vector, parameters, operands)      \
  HEDDLE_TEX(name, unsigned, "=r", "tex." geometry ".v4.u32." index, vector, parameters, operands) \
  template <class T>                                                                               \
  HEDDLE_DEVICE T name(cudaTextureObject_t object, HEDDLE_LIST parameters) {                       \
    typename __heddle::Texel<T>::Wide wide[4];                                                     \
    __heddle_##name(wide, object, HEDDLE_LIST arguments);                                          \
    return __heddle::texel_of<T>(wide);                                                            \
  }                                                                                                \
  template <class T>                                                                               \
  HEDDLE_DEVICE void name(T *texel, cudaTextureObject_t object, HEDDLE_LIST parameters) {          \
    *texel = name<T>(object, HEDDLE_LIST arguments);                                               \
  }                                                                                                \
  template <class T, cudaTextureReadMode mode>                                                     \
  HEDDLE_DEVICE typename __heddle::Fetched<T, mode>::Type name(texture<T, shape, mode> reference,  \
                                                               HEDDLE_LIST parameters) {           \
    cudaTextureObject_t handle;                                                                    \
    asm("mov.b64 %0, %1;" : "=l"(handle) : "l"(reference));                                        \
    return name<typename __heddle::Fetched<T, mode>::Type>(handle, HEDDLE_LIST arguments);         \
  }

HEDDLE_FETCH(tex1Dfetch, cudaTextureType1D, "1d", "s32", "{%5}", (int x), (x), ("r"(x)))
HEDDLE_FETCH(tex1D, cudaTextureType1D, "1d", "f32", "{%5}", (float x), (x), ("f"(x)))
HEDDLE_FETCH(tex2D, cudaTextureType2D, "2d", "f32", "{%5, %6}", (float x, float y), (x, y),
             ("f"(x), "f"(y)))
HEDDLE_FETCH(tex3D, cudaTextureType3D, "3d", "f32", "{%5, %6, %7, %7}", (float x, float y, float z),
             (x, y, z), ("f"(x), "f"(y), "f"(z)))
HEDDLE_FETCH(tex1DLayered, cudaTextureType1DLayered, "a1d", "f32", "{%5, %6}", (float x, int layer),
             (x, layer), ("r"(layer), "f"(x)))
HEDDLE_FETCH(tex2DLayered, cudaTextureType2DLayered, "a2d", "f32", "{%5, %6, %7, %7}",
             (float x, float y, int layer), (x, y, layer), ("r"(layer), "f"(x), "f"(y)))
HEDDLE_FETCH(texCubemap, cudaTextureTypeCubemap, "cube", "f32", "{%5, %6, %7, %7}",
             (float x, float y, float z), (x, y, z), ("f"(x), "f"(y), "f"(z)))
HEDDLE_FETCH(texCubemapLayered, cudaTextureTypeCubemapLayered, "acube", "f32", "{%5, %6, %7, %8}",
             (float x, float y, float z, int layer), (x, y, z, layer),
             ("r"(layer), "f"(x), "f"(y), "f"(z)))
#undef HEDDLE_FETCH
#undef HEDDLE_TEX

/* Surfaces move raw elements of 1, 2, 4, 8 or 16 bytes, and x counts bytes. The element is in
 * operands 0 to 3, or in the 16-bit operand 4 when it is narrower than a word. */
#define HEDDLE_SURFACE_MODES(head, tail, operands)                                           \
  if (mode == cudaBoundaryModeZero) asm volatile(head ".zero " tail HEDDLE_LIST operands);   \
  if (mode == cudaBoundaryModeClamp) asm volatile(head ".clamp " tail HEDDLE_LIST operands); \
  if (mode == cudaBoundaryModeTrap) asm volatile(head ".trap " tail HEDDLE_LIST operands);

#define HEDDLE_SURFACE_SIZES(head, before, after, operands)                                   \
  _Static_assert(sizeof(T) <= 16 && 16 % sizeof(T) == 0, "no surface element has this size"); \
  switch (sizeof(T)) {                                                                        \
    case 1: HEDDLE_SURFACE_MODES(head ".b8", before "{%4}" after, operands) break;            \
    case 2: HEDDLE_SURFACE_MODES(head ".b16", before "{%4}" after, operands) break;           \
    case 4: HEDDLE_SURFACE_MODES(head ".b32", before "{%0}" after, operands) break;           \
    case 8: HEDDLE_SURFACE_MODES(head ".v2.b32", before "{%0, %1}" after, operands) break;    \
    default: HEDDLE_SURFACE_MODES(head ".v4.b32", before "{%0, %1, %2, %3}" after, operands)  \
  }

#define HEDDLE_SURFACE(name, geometry, vector, parameters, arguments, operands)                \
  template <class T>                                                                           \
  HEDDLE_DEVICE T name##read(cudaSurfaceObject_t surface, HEDDLE_LIST parameters,              \
                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {            \
    unsigned word[4];                                                                          \
    unsigned short narrow;                                                                     \
    HEDDLE_SURFACE_SIZES("suld.b." geometry, "", ", [%5, " vector "];",                        \
                         ( : "=r"(word[0]), "=r"(word[1]), "=r"(word[2]), "=r"(word[3]),       \
                           "=h"(narrow) : "l"(surface), HEDDLE_LIST operands))                 \
    T value;                                                                                   \
    __builtin_memcpy(&value, sizeof value < 4 ? (void *)&narrow : word, sizeof value);         \
    return value;                                                                              \
  }                                                                                            \
  template <class T>                                                                           \
  HEDDLE_DEVICE void name##read(T *value, cudaSurfaceObject_t surface, HEDDLE_LIST parameters, \
                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {         \
    *value = name##read<T>(surface, HEDDLE_LIST arguments, mode);                              \
  }                                                                                            \
  template <class T>                                                                           \
  HEDDLE_DEVICE void name##write(T value, cudaSurfaceObject_t surface, HEDDLE_LIST parameters, \
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {        \
    unsigned word[4] = {0, 0, 0, 0};                                                           \
    __builtin_memcpy(word, &value, sizeof value);                                              \
    HEDDLE_SURFACE_SIZES("sust.b." geometry, "[%5, " vector "], ", ";",                        \
                         ( : : "r"(word[0]), "r"(word[1]), "r"(word[2]), "r"(word[3]),         \
                           "h"((unsigned short)*word), "l"(surface), HEDDLE_LIST operands))    \
  }

HEDDLE_SURFACE(surf1D, "1d", "{%6}", (int x), (x), ("r"(x)))
HEDDLE_SURFACE(surf2D, "2d", "{%6, %7}", (int x, int y), (x, y), ("r"(x), "r"(y)))
HEDDLE_SURFACE(surf3D, "3d", "{%6, %7, %8, %8}", (int x, int y, int z), (x, y, z),
               ("r"(x), "r"(y), "r"(z)))
#undef HEDDLE_SURFACE
#undef HEDDLE_SURFACE_SIZES
#undef HEDDLE_SURFACE_MODES
#undef HEDDLE_LIST
