/* Lookups in a line or a plane in AVX2, for texels that need no conversion and positions that are
 * inside it or clamped. sampler.c defines the results. */
#ifdef __x86_64__
#include "base/alloc.h"
#include "csim/exec/sampler.h"
#include "csim/exec/simd.h"

typedef double Doubles __attribute__((vector_size(64)));

/* The first texel along an axis, and the weight of the next. */
typedef struct {
  Words index, weight;
} Spot;

/* Rounds down. What does not fit in a word gives INT32_MIN. */
AVX2_INLINE Ints floored(const Doubles *values) {
  const __m256d *halves = (const __m256d *)values;
  return (Ints)_mm256_set_m128i(_mm256_cvttpd_epi32(_mm256_floor_pd(halves[1])),
                                _mm256_cvttpd_epi32(_mm256_floor_pd(halves[0])));
}

/* Adds to `refused` the lanes that it cannot place. Their spots are inside the texture too. */
AVX2_INLINE Spot spot_of(const Texture *texture, unsigned axis, Words coordinate, bool is_index,
                         Words *refused) {
  unsigned bits = !is_index && sampler_blends(texture) ? WEIGHT_BITS : 0;
  Ints at = (Ints)coordinate;
  if (!is_index) {
    Doubles exact = __builtin_convertvector((Floats)coordinate, Doubles) *
                    (texture->has_unit_coordinates ? (double)texture->size[axis] : 1.0);
    if (bits) exact = (exact - 0.5) * (double)WEIGHT_STEPS + 0.5;
    at = floored(&exact);
  }
  Words inside = least((Words)(at & ~(at >> 31)), splat((texture->size[axis] - 1) << bits));
  bool clamps = !is_index && sampler_edge(texture, axis) == TEXTURE_CLAMP;
  *refused |= clamps ? (Words)(at == INT32_MIN) : (Words)(inside != (Words)at);
  return (Spot){inside >> bits, inside & ((1U << bits) - 1)};
}

AVX2_INLINE Words blend(const Texture *texture, const uint8_t *at, Words offset, Spot x, Spot y) {
  Words left = WEIGHT_STEPS - x.weight;
  Words low_left = (left * y.weight + WEIGHT_STEPS / 2 - 1) / WEIGHT_STEPS;
  Words low_right = (x.weight * y.weight + WEIGHT_STEPS / 2) / WEIGHT_STEPS;
  const Words weights[] = {left - low_left, x.weight - low_right, low_left, low_right};
  Doubles sum = {0};
  for (unsigned corner = 0; corner < 4; corner++) {
    Words counts = (Words)(weights[corner] != 0);
    if (!any(counts)) continue;
    uint32_t step = corner % 2 * 4 * texture->channels + corner / 2 * (uint32_t)texture->pitch;
    Words place = offset + (step & counts);
    sum += __builtin_convertvector((Ints)weights[corner], Doubles) * (1.0 / WEIGHT_STEPS) *
           __builtin_convertvector((Floats)(gather(at, &place) & counts), Doubles);
  }
  return canonical(__builtin_convertvector(sum, Floats));
}

static bool is_plain(const Texture *texture, unsigned dimensions) {
  bool has_edge_above =
      sampler_blends(texture) && dimensions == 1 && sampler_edge(texture, 1) != TEXTURE_CLAMP;
  return (texture->kind == TEXEL_FLOAT ? texture->channel_bytes == 4
                                       : !texture->reads_unit_floats) &&
         !has_edge_above && texture->address - DEVICE_BASE < DEVICE_SPAN &&
         texture->pitch * texture->size[1] < INT32_MAX && texture->size[0] < INT32_MAX / 16 &&
         (!sampler_blends(texture) ||
          MAX(texture->size[0], texture->size[1]) < INT32_MAX / WEIGHT_STEPS);
}

AVX2 LaneMask vector_sample(const Warp *warp, const Op *op, LaneMask lanes, const Texture *texture,
                            unsigned dimensions) {
  if (!is_plain(texture, dimensions)) return 0;
  Rows r = rows_of(warp, op);
  const uint8_t *bytes = device_bytes(warp->launch->memory, texture->address);
  uint64_t handle = row_read(r.a, FORM_64, first_lane(lanes));
  bool is_index = op->from == PTX_S32;
  for (unsigned i = 0; i < ROW_PARTS; i++) {
    Words refused =
        (Words)((LONG_A.low != (uint32_t)handle) | (LONG_A.high != (uint32_t)(handle >> 32)));
    Spot x = spot_of(texture, 0, B, is_index, &refused), y = {0};
    if (dimensions == 2) y = spot_of(texture, 1, C, is_index, &refused);
    lanes &= ~part_lanes((Ints)refused, i);
    Words offset =
        y.index * (uint32_t)texture->pitch + x.index * (texture->channels * texture->channel_bytes);
    for (unsigned c = 0; c < op->result_count; c++) {
      const uint8_t *at = bytes + c * texture->channel_bytes;
      Words value = {0};
      if (c < texture->channels)
        value = !is_index && sampler_blends(texture)
                    ? blend(texture, at, offset, x, y)
                    : extend(gather(at, &offset), texture->channel_bytes,
                             texture->kind == TEXEL_SIGNED);
      put(row_of(warp, op->result[c]), i, lanes, value);
    }
  }
  return lanes;
}
#endif
