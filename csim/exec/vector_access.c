/* Loads, stores and atomics in AVX2, for the usual case: every lane aligned, and inside one
 * allocation or one space. Anything else, faults among it, goes to the portable path. */
#ifdef __x86_64__
#include <string.h>

#include "csim/exec/simd.h"
#include "csim/exec/spaces.h"
#include "csim/exec/tracker.h"

/* The addresses of a warp. Lanes that take no part repeat the first that does. */
typedef struct {
  Words distance[ROW_PARTS]; /* from `origin` */
  uint64_t origin;
  Space space;
  AccessShape shape;
} Addresses;

AVX2_INLINE Words only(LaneMask lanes, unsigned i, Words a) {
  return is_whole_warp(lanes) ? a : a & sign_of(part_condition(lanes, i));
}

AVX2_INLINE bool find_addresses(Warp *warp, const Op *op, LaneMask lanes, Addresses *found) {
  const Row *base = row_of(warp, op->source[0]);
  unsigned first = first_lane(lanes), bytes = op->access_bytes;
  uint64_t address = row_read(base, op->source[0].form, first) + (uint64_t)op->offset +
                     (op->is_framed ? warp->local_base : 0);
  found->space = op->is_generic ? space_resolve(&address) : op->space;
  address = space_narrow(found->space, address);
  Allocation reach = space_reach(warp, found->space, address, op->kind != ACCESS_LOAD);
  if (!allocation_holds(reach, address, bytes) || address & (bytes - 1)) return false;

  /* A distance has 31 bits, so only so much of a larger allocation is in view. */
  found->origin = address - reach.base > 1U << 30 ? address - (1U << 30) : reach.base;
  uint64_t room = reach.base + reach.bytes - bytes - found->origin;
  uint32_t low = base[0].lane[first], start = (uint32_t)(address - found->origin);
  unsigned scale = (unsigned)__builtin_ctz(bytes);
  Words wrong = {0}, apart = {0}, off_line = {0}, furthest = {0};
  EACH_PART(i) {
    Words step = only(lanes, i, get(base, i) - low);
    apart |= step;
    off_line |= only(lanes, i, step ^ (lane_numbers(i) - first) << scale);
    found->distance[i] = start + step;
    furthest = most(furthest, found->distance[i]);
  }
  /* Differences of 32 bits are true if the lanes agree on bit 31 and above. */
  if (op->space != SPACE_SHARED && op->source[0].form == FORM_64)
    EACH_PART(i)
      wrong |=
          only(lanes, i, (get(base + 1, i) ^ base[1].lane[first]) | (get(base, i) ^ low) >> 31);
  wrong |= (apart & (bytes - 1)) | (Words)(furthest > (uint32_t)MIN(room, INT32_MAX));
  found->shape = !any(apart) ? SHAPE_UNIFORM : !any(off_line) ? SHAPE_LINEAR : SHAPE_SCATTERED;
  if (any(wrong)) return false;
  Tracker *tracker = warp->launch->tracker;
  return !tracker || found->space != SPACE_GLOBAL ||
         tracker_follow_near(tracker, found->origin, (const uint32_t *)found->distance,
                             found->shape, lanes, bytes, op->kind != ACCESS_LOAD);
}

AVX2_INLINE void report(Access *access, const Warp *warp, const Op *op, LaneMask lanes,
                        const Addresses *found) {
  access_begin(access, warp, op, found->space, lanes);
  access->shape = found->shape;
  __m256i origin = _mm256_set1_epi64x((long long)found->origin), *to = (__m256i *)access->address;
  const __m128i *from = (const __m128i *)found->distance;
  for (unsigned i = 0; i < 2 * ROW_PARTS; i++)
    _mm256_storeu_si256(to + i, _mm256_add_epi64(origin, _mm256_cvtepu32_epi64(from[i])));
}

/* Returns where the origin is stored, or NULL if the access is left to the memory system. */
AVX2_INLINE uint8_t *locate(const Warp *warp, const Op *op, LaneMask lanes, Addresses *found) {
  if (warp->access) {
    report(warp->access, warp, op, lanes, found);
    if (found->space == SPACE_GLOBAL) return NULL;
  }
  Image image = space_image(warp, found->space);
  if (image.stride) {
    EACH_PART(i) found->distance[i] += lane_numbers(i) * (uint32_t)image.stride;
    found->shape = SHAPE_SCATTERED;
  }
  return image_at(image, found->origin, 0);
}

/* Where lane 0 of a linear access would be. */
AVX2_INLINE int *line_start(uint8_t *at, const Addresses *found, LaneMask lanes) {
  return (int *)(at + found->distance[0][0] + (lanes & 1 ? 0 : -4 * (int)first_lane(lanes)));
}

/* One word for each lane. It may read READ_PAST bytes more, which every space but one has. */
AVX2_INLINE void load_row(Row *row, const Op *op, LaneMask lanes, uint8_t *at,
                          const Addresses *found) {
  Words words[ROW_PARTS];
  if (found->shape == SHAPE_UNIFORM) {
    EACH_PART(i) words[i] = splat(word_at(at + found->distance[0][0]));
  } else if (found->shape == SHAPE_LINEAR && op->access_bytes == 4 && is_whole_warp(lanes)) {
    EACH_PART(i)
      words[i] = (Words)_mm256_loadu_si256((const __m256i *)(at + found->distance[0][0]) + i);
  } else if (found->shape == SHAPE_LINEAR && op->access_bytes == 4) {
    const int *start = line_start(at, found, lanes);
    EACH_PART(i)
      words[i] =
          (Words)_mm256_maskload_epi32(start + PART_LANES * i, (__m256i)part_condition(lanes, i));
  } else {
    EACH_PART(i) words[i] = gather(at, &found->distance[i]);
  }
  if (op->bytes < 4)
    EACH_PART(i) words[i] = extend(words[i], op->bytes, op->is_signed);
  EACH_PART(i) put(row, i, lanes, words[i]);
}

/* Between four words of each of a part's lanes, with lanes l and l + 4 in vector l, and four rows.
 */
AVX2_INLINE void transpose(__m256 v[4]) {
  __m256 a = _mm256_unpacklo_ps(v[0], v[1]), b = _mm256_unpacklo_ps(v[2], v[3]);
  __m256 c = _mm256_unpackhi_ps(v[0], v[1]), d = _mm256_unpackhi_ps(v[2], v[3]);
  v[0] = _mm256_shuffle_ps(a, b, 0x44), v[1] = _mm256_shuffle_ps(a, b, 0xee);
  v[2] = _mm256_shuffle_ps(c, d, 0x44), v[3] = _mm256_shuffle_ps(c, d, 0xee);
}

/* Finds the rows of an access of 16 bytes, if its elements fill their registers. */
AVX2_INLINE bool find_quad(const Warp *warp, const Op *op, const Operand *elements, Row *rows[4]) {
  if (op->access_bytes != 16 || op->bytes < 4) return false;
  for (unsigned n = 0; n < 4; n++) {
    Operand element = elements[op->bytes == 8 ? n / 2 : n];
    if (op->bytes == 4 && element.form == FORM_64) return false;
    rows[n] = row_of(warp, element) + (op->bytes == 8 ? n % 2 : 0);
  }
  return true;
}

AVX2_INLINE void load_quad(Row *const rows[4], LaneMask lanes, const uint8_t *at,
                           const Addresses *found) {
  EACH_PART(i) {
    const uint32_t *d = (const uint32_t *)&found->distance[i];
    __m256 v[4];
    EACH_PART(n)
      v[n] = _mm256_loadu2_m128((const float *)(at + d[n + 4]), (const float *)(at + d[n]));
    transpose(v);
    EACH_PART(n) put(rows[n], i, lanes, (Words)v[n]);
  }
}

/* For a whole warp, highest lane first. Returns whether any byte changed. */
AVX2_INLINE bool store_quad(Row *const rows[4], uint8_t *at, const Addresses *found) {
  __m128i changed = {0};
  for (unsigned i = ROW_PARTS; i--;) {
    const uint32_t *d = (const uint32_t *)&found->distance[i];
    __m256 v[4];
    EACH_PART(n) v[n] = (__m256)get(rows[n], i);
    transpose(v);
#pragma GCC unroll 8
    for (unsigned l = PART_LANES; l--;) {
      __m128i *to = (__m128i *)(at + d[l]);
      __m128i value =
          (__m128i)(l < 4 ? _mm256_castps256_ps128(v[l]) : _mm256_extractf128_ps(v[l - 4], 1));
      changed |= _mm_loadu_si128(to) ^ value;
      _mm_storeu_si128(to, value);
    }
  }
  return !_mm_testz_si128(changed, changed);
}

AVX2_INLINE Step load_lanes(Warp *warp, const Op *op, LaneMask lanes) {
  Addresses found;
  if (!find_addresses(warp, op, lanes, &found) || found.space == SPACE_PARAM)
    return run_access(warp, op, lanes);
  uint8_t *at = locate(warp, op, lanes, &found);
  Row *rows[4];
  if (at && found.shape != SHAPE_UNIFORM && find_quad(warp, op, op->result, rows)) {
    load_quad(rows, lanes, at, &found);
    return STEP_ACCESS;
  }
  for (unsigned e = 0; at && e < op->result_count; e++, at += op->bytes) {
    Row *row = row_of(warp, op->result[e]);
    load_row(row, op, lanes, at, &found);
    if (op->result[e].form != FORM_64) continue;
    if (op->bytes == 8)
      load_row(row + 1, op, lanes, at + 4, &found);
    else
      EACH_PART(i) put(row + 1, i, lanes, op->is_signed ? sign_of(get(row, i)) : splat(0));
  }
  return STEP_ACCESS;
}

/* Returns whether any byte changed. */
AVX2_INLINE bool store_line(const Row *row, LaneMask lanes, int *start) {
  Words changed = {0};
  EACH_PART(i) {
    __m256i condition = (__m256i)part_condition(lanes, i);
    Words old = (Words)_mm256_maskload_epi32(start + PART_LANES * i, condition);
    Words value = pick((Words)condition, get(row, i), old);
    changed |= old ^ value;
    if (lanes == ALL_LANES)
      _mm256_storeu_si256((__m256i *)start + i, (__m256i)value);
    else if (lanes >> PART_LANES * i & 0xff)
      _mm256_maskstore_epi32(start + PART_LANES * i, condition, (__m256i)value);
  }
  return any(changed);
}

AVX2_INLINE bool store_each(const Row *row, LaneMask lanes, uint8_t *at, const Addresses *found,
                            unsigned bytes) {
  const uint32_t *distance = (const uint32_t *)found->distance;
  uint32_t changed = 0;
  FOR_LANES_DOWN(l, lanes) {
    uint32_t old = row->lane[l];
    memcpy(&old, at + distance[l], bytes);
    changed |= old ^ row->lane[l];
    memcpy(at + distance[l], &row->lane[l], bytes);
  }
  return changed != 0;
}

AVX2_INLINE bool store_row(const Row *row, const Op *op, LaneMask lanes, uint8_t *at,
                           const Addresses *found) {
  if (op->bytes == 1) return store_each(row, lanes, at, found, 1);
  if (op->bytes == 2) return store_each(row, lanes, at, found, 2);
  if (found->shape != SHAPE_LINEAR || op->access_bytes != 4)
    return store_each(row, lanes, at, found, 4);
  return store_line(row, lanes, line_start(at, found, lanes));
}

AVX2_INLINE Step store_lanes(Warp *warp, const Op *op, LaneMask lanes) {
  Addresses found;
  if (!find_addresses(warp, op, lanes, &found)) return run_access(warp, op, lanes);
  uint8_t *at = locate(warp, op, lanes, &found);
  if (!at) access_capture(warp->access, warp, op);
  const Operand *source = &op->source[1];
  Row *rows[4];
  if (at && is_whole_warp(lanes) && find_quad(warp, op, source, rows)) {
    warp->launch->changes += store_quad(rows, at, &found);
    return STEP_ACCESS;
  }
  for (unsigned done = 0; at && done < op->access_bytes; done += op->bytes) {
    const Row *row = row_of(warp, *source++);
    warp->launch->changes += store_row(row, op, lanes, at + done, &found);
    if (op->bytes == 8)
      warp->launch->changes += store_row(row + 1, op, lanes, at + done + 4, &found);
  }
  return STEP_ACCESS;
}

/* A copy of each for whole warps needs no masks. */
AVX2 static Step load(Warp *warp, const Op *op, LaneMask lanes) {
  return lanes == ALL_LANES ? load_lanes(warp, op, ALL_LANES) : load_lanes(warp, op, lanes);
}

AVX2 static Step store(Warp *warp, const Op *op, LaneMask lanes) {
  return lanes == ALL_LANES ? store_lanes(warp, op, ALL_LANES) : store_lanes(warp, op, lanes);
}

AVX2 static Step atomic(Warp *warp, const Op *op, LaneMask lanes) {
  Addresses found;
  if (!find_addresses(warp, op, lanes, &found)) return run_access(warp, op, lanes);
  Access own, *access = warp->access ? warp->access : &own;
  report(access, warp, op, lanes, &found);
  access_capture(access, warp, op);
  if (found.space != SPACE_GLOBAL || !warp->access)
    access_apply(access, lanes, space_image(warp, found.space));
  return STEP_ACCESS;
}

/* One end of a cp.async, as an access of its own. */
AVX2_INLINE uint8_t *copy_end(Warp *warp, const Op *op, unsigned end, Addresses *found) {
  Op access = *op;
  access.source[0] = op->source[end];
  access.offset = (int64_t)op->instruction->operands[end].value;
  access.space = end ? SPACE_GLOBAL : SPACE_SHARED;
  access.kind = end ? ACCESS_LOAD : ACCESS_STORE;
  access.is_generic = access.is_framed = false;
  if (!find_addresses(warp, &access, ALL_LANES, found)) return NULL;
  return image_at(space_image(warp, found->space), found->origin, 0);
}

/* A whole warp's copy of 16 bytes each, when it is not timed. */
AVX2 static Step copy(Warp *warp, const Op *op, LaneMask lanes) {
  Addresses to, from;
  uint8_t *shared, *global;
  if (lanes != ALL_LANES || warp->access || !(shared = copy_end(warp, op, 0, &to)) ||
      !(global = copy_end(warp, op, 1, &from)))
    return run_copy(warp, op, lanes);
  for (unsigned l = 0; l < WARP_LANES; l++)
    memcpy(shared + ((const uint32_t *)to.distance)[l],
           global + ((const uint32_t *)from.distance)[l], 16);
  warp->launch->changes++;
  return STEP_ACCESS;
}

static bool copies_16_bytes(const Op *op) {
  const PtxOperand *given = &op->instruction->operands[3];
  return op->access_bytes == 16 && (op->instruction->operand_count == 3 ||
                                    (given->kind == PTX_OPERAND_IMMEDIATE && given->value == 16));
}

/* A kernel's parameter by name: one place, the same for every lane. */
AVX2 static Step load_parameter(Warp *warp, const Op *op, LaneMask lanes) {
  const Launch *launch = warp->launch;
  uint64_t offset = row_of(warp, op->source[0])->lane[0] + (uint64_t)op->offset;
  if (!allocation_holds((Allocation){0, launch->kernel->parameter_bytes}, offset, op->bytes) ||
      offset & (op->bytes - 1U))
    return run_access(warp, op, lanes);
  Row *row = row_of(warp, op->result[0]);
  for (unsigned at = 0; at < op->bytes; at += 4, row++) {
    Words word = splat(word_at(launch->parameters + offset + at));
    EACH_PART(i) put(row, i, lanes, word);
  }
  if (warp->access) access_begin(warp->access, warp, op, SPACE_PARAM, lanes);
  return STEP_ACCESS;
}

Handler *vector_access(const Op *op) {
  if (op->instruction->opcode == PTX_OP_CP) return copies_16_bytes(op) ? copy : NULL;
  if (op->kind == ACCESS_ATOMIC) return atomic;
  if (op->is_packed) return NULL;
  if (op->kind == ACCESS_STORE) return store;
  bool fills_register = op->bytes == (op->result[0].form == FORM_64 ? 8 : 4);
  bool is_named = op->space == SPACE_PARAM && op->source[0].bank == BANK_CONSTANTS;
  return is_named && fills_register && op->result_count == 1 ? load_parameter : load;
}
#endif
