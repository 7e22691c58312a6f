/* What a texture gives at a position, by the rules in the CUDA programming guide's appendix on
 * texture fetching. Private to csim/exec. */
#pragma once

#include "csim/exec/texture.h"

typedef struct {
  const Texture *texture;
  const uint8_t *bytes; /* of its first texel */
  unsigned dimensions;  /* below 3, `layer` picks the slice */
  uint32_t layer;
  uint64_t last_offset; /* of the texel read most recently */
} Sampler;

/* Four channels: integers, or the bits of floats. */
typedef struct {
  uint32_t channel[4];
} Texel;

enum { WEIGHT_BITS = 8, WEIGHT_STEPS = 1 << WEIGHT_BITS }; /* of a filter */

static inline bool sampler_gives_floats(const Texture *texture) {
  return texture->kind == TEXEL_FLOAT || texture->reads_unit_floats;
}

static inline bool sampler_blends(const Texture *texture) {
  return texture->is_filtered && sampler_gives_floats(texture);
}

/* Wrapping and mirroring apply only to unit coordinates. */
static inline TextureEdge sampler_edge(const Texture *texture, unsigned axis) {
  TextureEdge edge = texture->edge[axis];
  return edge == TEXTURE_BORDER || texture->has_unit_coordinates ? edge : TEXTURE_CLAMP;
}

/* Reads by index. There are zeros beyond the edges. */
Texel sampler_fetch(Sampler *sampler, const int32_t index[3]);

/* Reads by coordinates, with the texture's scaling, edges and filter. */
Texel sampler_sample(Sampler *sampler, const float position[3]);

/* One channel of each of the four texels that a 2D filter would blend. */
Texel sampler_gather(Sampler *sampler, const float position[3], unsigned channel);

/* Turns a direction into a position on a face, and adds the face to the layer. */
void sampler_face(Sampler *sampler, float position[3]);
