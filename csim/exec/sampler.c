#include "csim/exec/sampler.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/hot.h"
#include "csim/exec/lane.h"
#include "csim/exec/real.h"

enum { OUTSIDE = -1 };

static uint32_t read_channel(const Texture *texture, const uint8_t *at) {
  unsigned bits = 8 * texture->channel_bytes;
  uint32_t raw = *at;
  if (bits == 16) raw |= (uint32_t)at[1] << 8;
  if (bits == 32) memcpy(&raw, at, sizeof raw);
  if (texture->kind == TEXEL_FLOAT) return bits == 16 ? float_bits(real_decode(PTX_F16, raw)) : raw;
  bool is_signed = texture->kind == TEXEL_SIGNED;
  int64_t value = is_signed ? (int32_t)(raw << (32 - bits)) >> (32 - bits) : (int64_t)raw;
  if (!texture->reads_unit_floats) return (uint32_t)value;
  return float_bits(MAX((double)value / (double)low_bits(bits - is_signed), -1));
}

static Texel read_texel(Sampler *sampler, const int64_t index[3]) {
  const Texture *texture = sampler->texture;
  Texel texel = {0};
  if (index[0] == OUTSIDE || index[1] == OUTSIDE || index[2] == OUTSIDE) {
    for (unsigned c = 0; c < texture->channels; c++)
      texel.channel[c] = sampler_gives_floats(texture) ? float_bits(texture->border[c])
                                                       : (uint32_t)(int64_t)texture->border[c];
    return texel;
  }
  int64_t slice =
      sampler->dimensions == 3 ? index[2] : clamp(sampler->layer, 0, texture->size[2] - 1);
  sampler->last_offset = (uint64_t)(slice * texture->size[1] + index[1]) * texture->pitch +
                         (uint64_t)index[0] * texture->channels * texture->channel_bytes;
  for (unsigned c = 0; c < texture->channels; c++)
    texel.channel[c] =
        read_channel(texture, sampler->bytes + sampler->last_offset + c * texture->channel_bytes);
  return texel;
}

HOT_LOOP Texel sampler_fetch(Sampler *sampler, const int32_t index[3]) {
  int64_t at[3] = {0};
  for (unsigned axis = 0; axis < sampler->dimensions; axis++) {
    if ((uint32_t)index[axis] >= sampler->texture->size[axis]) return (Texel){0};
    at[axis] = index[axis];
  }
  return read_texel(sampler, at);
}

static int64_t within_edges(const Texture *texture, unsigned axis, int64_t index) {
  int64_t size = texture->size[axis];
  if (index >= 0 && index < size) return index;
  TextureEdge edge = sampler_edge(texture, axis);
  if (edge == TEXTURE_BORDER) return OUTSIDE;
  if (edge == TEXTURE_CLAMP) return clamp(index, 0, size - 1);
  int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
  return folded < size ? folded : edge == TEXTURE_WRAP ? folded - size : 2 * size - 1 - folded;
}

static double in_texels(const Texture *texture, unsigned axis, float position) {
  double scale = texture->has_unit_coordinates ? texture->size[axis] : 1;
  return isnan(position) ? 0 : MIN(MAX(position * scale, -0x1p40), 0x1p40);
}

/* The texels on either side of a position, and the weight of the second, which has 8 bits. */
typedef struct {
  int64_t index[3][2];
  unsigned weight[3];
} Footprint;

static Footprint footprint_of(const Sampler *sampler, const float position[3]) {
  Footprint footprint = {0};
  /* Hardware filters a line as a plane of one row, at y = 0. */
  for (unsigned axis = 0; axis < MAX(sampler->dimensions, 2); axis++) {
    double exact = in_texels(sampler->texture, axis, position[axis]) - 0.5;
    int64_t fixed = (int64_t)floor(exact * WEIGHT_STEPS + 0.5);
    int64_t last = (int64_t)(sampler->texture->size[axis] - 1) * WEIGHT_STEPS;
    if (sampler_edge(sampler->texture, axis) == TEXTURE_CLAMP)
      fixed = fixed < 0 ? -WEIGHT_STEPS : MIN(fixed, last);
    footprint.weight[axis] = (unsigned)(fixed & (WEIGHT_STEPS - 1));
    for (int side = 0; side < 2; side++)
      footprint.index[axis][side] =
          within_edges(sampler->texture, axis, (fixed >> WEIGHT_BITS) + side);
  }
  return footprint;
}

/* Bit i of `corner` picks the side along axis i. */
static Texel read_corner(Sampler *sampler, const Footprint *footprint, unsigned corner) {
  int64_t index[3];
  for (unsigned axis = 0; axis < 3; axis++)
    index[axis] = footprint->index[axis][corner >> axis & 1];
  return read_texel(sampler, index);
}

/* The whole weight is split along z, x and y in turn, in whole steps. The order and the way that
 * ties go are reconstructed from hardware's results. */
static unsigned corner_weight(const Footprint *footprint, unsigned corner) {
  static const unsigned axes[] = {2, 0, 1};
  unsigned weight = WEIGHT_STEPS;
  for (unsigned i = 0; i < 3; i++) {
    unsigned axis = axes[i], half = WEIGHT_STEPS / 2U - (axis == 1 && !(corner & 1));
    unsigned second = (weight * footprint->weight[axis] + half) / WEIGHT_STEPS;
    weight = corner >> axis & 1 ? second : weight - second;
  }
  return weight;
}

static Texel blend(Sampler *sampler, const float position[3]) {
  /* Unsigned integers are blended as 16-bit fractions. */
  bool is_fixed = sampler->texture->kind == TEXEL_UNSIGNED;
  Footprint footprint = footprint_of(sampler, position);
  double sum[4] = {0};
  unsigned channels = sampler->texture->channels, unweighted = 0;
  for (unsigned axis = 0; axis < 3; axis++) unweighted |= (unsigned)!footprint.weight[axis] << axis;
  for (unsigned corner = 0; corner < 8; corner++) {
    if (corner & unweighted) continue;
    double weight = (double)corner_weight(&footprint, corner) / WEIGHT_STEPS;
    if (weight == 0) continue;
    Texel texel = read_corner(sampler, &footprint, corner);
    for (unsigned c = 0; c < channels; c++) {
      double value = float_of(texel.channel[c]);
      sum[c] += weight * (is_fixed ? round(value * UINT16_MAX) : value);
    }
  }
  Texel blended = {0};
  for (unsigned c = 0; c < channels; c++)
    blended.channel[c] = float_bits(is_fixed ? round(sum[c]) / UINT16_MAX : sum[c]);
  return blended;
}

HOT_LOOP Texel sampler_sample(Sampler *sampler, const float position[3]) {
  const Texture *texture = sampler->texture;
  if (sampler_blends(texture)) return blend(sampler, position);
  int64_t index[3] = {0};
  for (unsigned axis = 0; axis < sampler->dimensions; axis++)
    index[axis] =
        within_edges(texture, axis, (int64_t)floor(in_texels(texture, axis, position[axis])));
  return read_texel(sampler, index);
}

Texel sampler_gather(Sampler *sampler, const float position[3], unsigned channel) {
  static const unsigned corners[] = {2, 3, 1, 0};
  Footprint footprint = footprint_of(sampler, position);
  Texel gathered;
  for (unsigned i = 0; i < 4; i++)
    gathered.channel[i] = read_corner(sampler, &footprint, corners[i]).channel[channel];
  return gathered;
}

void sampler_face(Sampler *sampler, float position[3]) {
  float x = position[0], y = position[1], z = position[2];
  unsigned axis = fabsf(z) >= fmaxf(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
  unsigned face = 2 * axis + (position[axis] < 0);
  const float across[] = {-z, z, x, x, x, -x}, down[] = {-y, -y, z, -z, -y, -y};
  float major = fabsf(position[axis]);
  position[0] = (across[face] / major + 1) / 2;
  position[1] = (down[face] / major + 1) / 2;
  sampler->layer = 6 * sampler->layer + face;
}
