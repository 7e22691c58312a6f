/* ld, st, atom, red and cp.async on the portable path: addresses, spaces and checks. */
#include <string.h>

#include "base/alloc.h"
#include "csim/exec/spaces.h"
#include "csim/exec/tracker.h"

static AccessShape shape_of(const Access *access) {
  unsigned first = first_lane(access->lanes);
  bool is_uniform = true, is_linear = true;
  FOR_LANES(l, access->lanes) {
    uint64_t distance = access->address[l] - access->address[first];
    is_uniform &= distance == 0;
    is_linear &= distance == (uint64_t)(l - first) * access->bytes;
  }
  return is_uniform ? SHAPE_UNIFORM : is_linear ? SHAPE_LINEAR : SHAPE_SCATTERED;
}

static bool is_followed(const Warp *warp, const Access *access) {
  return !warp->launch->tracker || tracker_follow(warp->launch->tracker, access);
}

Step run_access(Warp *warp, const Op *op, LaneMask lanes) {
  Access own, *access = warp->access ? warp->access : &own;
  uint64_t offset = (uint64_t)op->offset + (op->is_framed ? warp->local_base : 0);
  bool writes = op->kind != ACCESS_LOAD;
  LaneMask lanes_in[SPACE_TEXTURE] = {0};
  FOR_LANES(l, lanes) {
    uint64_t address = lane_read(warp, op->source[0], l) + offset;
    Space space = op->is_generic ? space_resolve(&address) : op->space;
    access->address[l] = space_narrow(space, address);
    if (!space_check(warp, op, l, space, &access->address[l], op->access_bytes, writes))
      return STEP_FAULT;
    lanes_in[space] |= 1U << l;
  }
  if (writes) access_capture(access, warp, op);

  /* Where a generic access spans spaces, the slowest, which comes last, is the one reported. */
  static const Space order[] = {SPACE_PARAM, SPACE_CONSTANT, SPACE_SHARED, SPACE_LOCAL,
                                SPACE_GLOBAL};
  for (size_t i = 0; i < COUNT_OF(order); i++) {
    Space space = order[i];
    if (!lanes_in[space]) continue;
    access_begin(access, warp, op, space, lanes_in[space]);
    access->shape = shape_of(access);
    if (space == SPACE_GLOBAL && !is_followed(warp, access)) return STEP_FAULT;
    if (space != SPACE_GLOBAL || !warp->access)
      access_apply(access, access->lanes, space_image(warp, space));
  }
  return STEP_ACCESS;
}

static uint32_t bytes_to_copy(const Warp *warp, const Op *op, unsigned l) {
  if (op->source_count < 4 || op->source[3].form == FORM_64) return op->access_bytes;
  uint64_t fourth = lane_read(warp, op->source[3], l);
  if (op->source[3].form >= FORM_PREDICATE) return fourth ? 0 : op->access_bytes;
  return (uint32_t)MIN(fourth, op->access_bytes);
}

/* cp.async is a load into shared memory, and what it does not copy becomes zero. */
Step run_copy(Warp *warp, const Op *op, LaneMask lanes) {
  Access own, *access = warp->access ? warp->access : &own;
  const PtxOperand *operands = op->instruction->operands;
  access_begin(access, warp, op, SPACE_GLOBAL, 0);
  access->shared = warp->block->shared;
  FOR_LANES(l, lanes) {
    uint64_t to = space_narrow(SPACE_SHARED, lane_read(warp, op->source[0], l) + operands[0].value);
    if (!space_check(warp, op, l, SPACE_SHARED, &to, op->access_bytes, true)) return STEP_FAULT;
    memset(access->shared + to, 0, op->access_bytes);
    access->operands[COPY_TO].lane[l] = (uint32_t)to;
    access->operands[COPY_BYTES].lane[l] = bytes_to_copy(warp, op, l);
    if (access->operands[COPY_BYTES].lane[l] == 0) continue;
    access->address[l] = lane_read(warp, op->source[1], l) + operands[1].value;
    if (!space_check(warp, op, l, SPACE_GLOBAL, &access->address[l], op->access_bytes, false))
      return STEP_FAULT;
    access->lanes |= 1U << l;
  }
  warp->launch->changes++;
  if (!is_followed(warp, access)) return STEP_FAULT;
  if (!warp->access) access_apply(access, access->lanes, space_image(warp, SPACE_GLOBAL));
  return access->lanes ? STEP_ACCESS : STEP_NEXT;
}
