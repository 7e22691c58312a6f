/* Textures and surfaces: views of device memory, known to kernels by handle.
 *
 * A CUDA array is plain device memory here, in rows and slices. A texture object is a handle. A
 * texture reference is a module's variable that holds one: bind it by storing the 8-byte handle
 * at the address that program_variable gives. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* These two are in the order of CUDA's own enumerations. */
typedef enum { TEXEL_SIGNED, TEXEL_UNSIGNED, TEXEL_FLOAT } TexelKind;
typedef enum { TEXTURE_WRAP, TEXTURE_CLAMP, TEXTURE_MIRROR, TEXTURE_BORDER } TextureEdge;

typedef struct {
  uint64_t address;
  uint64_t pitch;   /* bytes from row to row; a slice is pitch * size[1] */
  uint32_t size[3]; /* in texels, 1 where unused; layers and cube faces count as depth */
  TexelKind kind;
  unsigned channels, channel_bytes; /* 1, 2 or 4 each */
  TextureEdge edge[3];
  float border[4];
  bool is_filtered;          /* linear, not nearest */
  bool has_unit_coordinates; /* from 0 to 1 */
  bool reads_unit_floats;    /* integer texels are scaled to [0, 1] or [-1, 1] */
} Texture;

/* Zero-initialise it. */
typedef struct {
  Texture *slots;   /* stb_ds array; a free one has no channels */
  uint64_t *vacant; /* stb_ds array of the free ones */
} TextureTable;

/* Returns the new handle, which is never 0. */
uint64_t texture_add(TextureTable *table, const Texture *texture);
/* Each fails for a handle that is not in use. */
const Texture *texture_find(const TextureTable *table, uint64_t handle);
bool texture_remove(TextureTable *table, uint64_t handle);
void texture_table_free(TextureTable *table);
