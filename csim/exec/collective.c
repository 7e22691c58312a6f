/* Instructions that lanes run together: shuffles, votes, matches, reductions and bar.warp.sync.
 *
 * A .sync form waits until the live lanes in its mask have come to one with the same qualifiers and
 * the same mask. They may come by another path, to another instruction. */
#include <string.h>

#include "csim/exec/check/checker.h"
#include "csim/exec/check/order.h"
#include "csim/exec/paths.h"

/* What the lanes taking part have brought: each one's first source. */
typedef struct {
  LaneMask lanes;
  uint64_t values[WARP_LANES];
} Exchange;

static const Row *masks_of(const Warp *warp, const Op *op) {
  return row_of(warp, op->source[op->source_count - 1]);
}

static LaneMask members(const Warp *warp, const Op *op, unsigned l) {
  return op_has(op, PTX_MOD_SYNC) ? masks_of(warp, op)->lane[l] : warp->active;
}

static void contribute(const Warp *warp, const Op *op, LaneMask lanes, LaneMask readable,
                       Exchange *exchange) {
  exchange->lanes |= lanes;
  FOR_LANES(l, readable) exchange->values[l] = lane_read(warp, op->source[0], l);
}

static void shuffle(const Warp *warp, const Op *op, LaneMask lanes, const Exchange *exchange) {
  PtxModifier mode = ptx_modifier_among(op->instruction, PTX_MOD_UP, PTX_MOD_IDX);
  const Row *offsets = row_of(warp, op->source[1]), *controls = row_of(warp, op->source[2]);
  Row *result = row_of(warp, op->result[0]);
  LaneMask in_range = 0;
  FOR_LANES(l, lanes) {
    int lane = (int)l, b = (int)(offsets->lane[l] & 31);
    int segment = (int)(controls->lane[l] >> 8 & 31), first = lane & segment;
    int bound = first | ((int)(controls->lane[l] & 31) & ~segment);
    int from = mode == PTX_MOD_UP     ? lane - b
               : mode == PTX_MOD_DOWN ? lane + b
               : mode == PTX_MOD_BFLY ? lane ^ b
                                      : first | (b & ~segment);
    bool is_valid = mode == PTX_MOD_UP ? from >= bound : from <= bound;
    result->lane[l] = (uint32_t)exchange->values[is_valid ? from : lane];
    in_range |= (LaneMask)is_valid << l;
  }
  if (op->result_count > 1) predicate_set(warp, op->result[1], lanes, in_range);
}

static LaneMask holders(const Exchange *exchange, LaneMask group, uint64_t value) {
  LaneMask found = 0;
  FOR_LANES(l, group) found |= (LaneMask)(exchange->values[l] == value) << l;
  return found;
}

static uint64_t vote(const Op *op, const Exchange *exchange, LaneMask group) {
  LaneMask ayes = holders(exchange, group, 1);
  if (op_has(op, PTX_MOD_BALLOT)) return ayes;
  if (op_has(op, PTX_MOD_ANY)) return ayes != 0;
  return ayes == group || (op_has(op, PTX_MOD_UNI) && ayes == 0);
}

static uint64_t reduce(const Op *op, const Exchange *exchange, LaneMask group) {
  PtxModifier operation = ptx_modifier_among(op->instruction, PTX_MOD_AND, PTX_MOD_MAX);
  int64_t total = (int64_t)exchange->values[first_lane(group)];
  FOR_LANES(l, group & (group - 1)) {
    int64_t value = (int64_t)exchange->values[l];
    switch (operation) {
      case PTX_MOD_AND: total &= value; break;
      case PTX_MOD_OR: total |= value; break;
      case PTX_MOD_XOR: total ^= value; break;
      case PTX_MOD_ADD: total += value; break;
      case PTX_MOD_MIN: total = MIN(total, value); break;
      default: total = MAX(total, value); break;
    }
  }
  return (uint64_t)total;
}

static void match(const Warp *warp, const Op *op, unsigned l, const Exchange *exchange,
                  LaneMask group) {
  LaneMask same = holders(exchange, group, exchange->values[l]);
  lane_write(warp, op->result[0], l, op_has(op, PTX_MOD_ANY) || same == group ? same : 0);
  if (op->result_count > 1) lane_write(warp, op->result[1], l, same == group);
}

static void finish(const Warp *warp, const Op *op, LaneMask lanes, const Exchange *exchange) {
  PtxOpcode opcode = op->instruction->opcode;
  if (opcode == PTX_OP_BAR || opcode == PTX_OP_BARRIER) return;
  if (opcode == PTX_OP_SHFL) {
    shuffle(warp, op, lanes, exchange);
    return;
  }
  LaneMask known = 0; /* the group for which `value` stands */
  uint64_t value = 0;
  FOR_LANES(l, lanes) {
    LaneMask group = (members(warp, op, l) & exchange->lanes) | 1U << l;
    if (opcode == PTX_OP_MATCH) {
      match(warp, op, l, exchange, group);
    } else if (opcode == PTX_OP_ELECT) {
      lane_write(warp, op->result[0], l, first_lane(group));
      lane_write(warp, op->result[1], l, first_lane(group) == l);
    } else {
      if (group != known) value = (opcode == PTX_OP_VOTE ? vote : reduce)(op, exchange, group);
      known = group;
      lane_write(warp, op->result[0], l, value);
    }
  }
}

/* Those of `lanes` that gave the same mask as the first of them. */
static LaneMask first_group(const Row *masks, LaneMask lanes) {
  LaneMask mask = masks->lane[first_lane(lanes)], same = 0;
  for (unsigned l = 0; l < WARP_LANES; l++) same |= (LaneMask)(masks->lane[l] == mask) << l;
  return same & lanes;
}

/* The live lanes that one of `lanes` waits for, and that are not among them with its mask. */
static LaneMask absent_from(const Warp *warp, const Row *masks, LaneMask lanes) {
  LaneMask absent = 0;
  for (LaneMask group; lanes; lanes &= ~group) {
    group = first_group(masks, lanes);
    absent |= masks->lane[first_lane(group)] & warp->live & ~group;
  }
  return absent;
}

static void order_groups(Warp *warp, const Row *masks, LaneMask lanes) {
  for (LaneMask group; lanes; lanes &= ~group) order_meet(warp, group = first_group(masks, lanes));
}

Step run_collective(Warp *warp, const Op *op, LaneMask lanes) {
  if (op_has(op, PTX_MOD_SYNC)) {
    LaneMask absent = absent_from(warp, masks_of(warp, op), lanes);
    if (absent & warp->active || paths_missing(warp, absent)) return paths_wait(warp, op, absent);
    if (warp->launch->checker) order_groups(warp, masks_of(warp, op), lanes);
  }
  /* PTX leaves open what a shuffle reads from a lane that takes no part. Here it is zero. */
  Exchange exchange = {0};
  contribute(warp, op, lanes, warp->active, &exchange);
  finish(warp, op, lanes, &exchange);
  return STEP_NEXT;
}

/* The lanes that wait at collectives with the same qualifiers. */
typedef struct {
  LaneMask lanes;
  LaneMask guarded; /* those whose guard is true */
  Row masks;
} Meeting;

static bool waits_at_collective(const Path *path) {
  return path->waits_at && path->waits_at->run == run_collective;
}

static bool have_same_qualifiers(const PtxInstruction *a, const PtxInstruction *b) {
  return a->opcode == b->opcode && a->types[0] == b->types[0] &&
         memcmp(a->modifiers, b->modifiers, sizeof a->modifiers) == 0;
}

static Meeting meeting_of(Warp *warp, const PtxInstruction *kind) {
  Meeting meeting = {0};
  for (const Path *path = warp->paths; path <= top_path(warp); path++) {
    const Op *op = path->waits_at;
    if (!waits_at_collective(path) || !have_same_qualifiers(op->instruction, kind)) continue;
    warp_use_frame(warp, &path->frame);
    meeting.lanes |= path->lanes;
    meeting.guarded |= path->lanes & predicate_of(warp, op->guard);
    FOR_LANES(l, path->lanes) meeting.masks.lane[l] = members(warp, op, l);
  }
  return meeting;
}

/* Those of `lanes` that wait for no lane outside them. */
static LaneMask complete_among(const Warp *warp, const Meeting *meeting, LaneMask lanes) {
  for (LaneMask left = lanes & meeting->guarded, group; left; left &= ~group) {
    group = first_group(&meeting->masks, left);
    if (absent_from(warp, &meeting->masks, group)) lanes &= ~group;
  }
  return lanes;
}

static LaneMask whole_paths_among(const Warp *warp, LaneMask lanes) {
  LaneMask whole = 0;
  for (const Path *path = warp->paths; path <= top_path(warp); path++)
    if (path->waits_at && !(path->lanes & ~lanes)) whole |= path->lanes;
  return whole;
}

/* The lanes of `path`, and those that share a mask with one of them. */
static LaneMask partners_of(const Meeting *meeting, const Path *path) {
  LaneMask partners = path->lanes;
  for (LaneMask left = meeting->guarded, group; left; left &= ~group) {
    group = first_group(&meeting->masks, left);
    if (group & path->lanes) partners |= group;
  }
  return partners;
}

static LaneMask lanes_to_run(Warp *warp, const Path *path, Completion completion) {
  Meeting meeting = meeting_of(warp, path->waits_at->instruction);
  if (completion == COMPLETE_WITHOUT_ABSENT) return partners_of(&meeting, path);
  LaneMask lanes = complete_among(warp, &meeting, meeting.lanes);
  for (LaneMask before = 0; completion == COMPLETE_PATHS && lanes != before;) {
    before = lanes;
    lanes = complete_among(warp, &meeting, whole_paths_among(warp, lanes));
  }
  return lanes;
}

/* Runs the collectives that `lanes` wait at. */
static void run_together(Warp *warp, LaneMask lanes) {
  paths_part_waiting(warp, lanes);
  Exchange exchange = {0};
  for (int pass = 0; pass < 2; pass++)
    for (Path *path = warp->paths; path <= top_path(warp); path++) {
      if (!path->waits_at || !(path->lanes & lanes)) continue;
      const Op *op = path->waits_at;
      warp_use_frame(warp, &path->frame);
      LaneMask guarded = path->lanes & predicate_of(warp, op->guard);
      if (pass == 0) {
        contribute(warp, op, guarded, path->lanes, &exchange);
      } else {
        finish(warp, op, guarded, &exchange);
        path->waits_at = NULL;
      }
    }
}

static void check_completion(Warp *warp, const Path *path, LaneMask lanes) {
  Meeting meeting = meeting_of(warp, path->waits_at->instruction);
  LaneMask absent = absent_from(warp, &meeting.masks, lanes & meeting.guarded);
  order_groups(warp, &meeting.masks, lanes & meeting.guarded);
  if (path->waits_at->instruction->line == 0) return; /* a matrix instruction's own meeting */
  for (const Path *other = warp->paths; other <= top_path(warp); other++)
    if (other->waits_at && other->waits_at->instruction->line && other->lanes & absent)
      check_absent_lanes(warp, path->waits_at, other->lanes & absent, other->waits_at);
}

bool collective_complete(Warp *warp, Completion completion) {
  for (const Path *path = warp->paths; path <= top_path(warp); path++) {
    LaneMask lanes = waits_at_collective(path) ? lanes_to_run(warp, path, completion) : 0;
    if (!lanes) continue;
    if (warp->launch->checker) check_completion(warp, path, lanes);
    run_together(warp, lanes);
    return true;
  }
  return false;
}

Step run_active_mask(Warp *warp, const Op *op, LaneMask lanes) {
  FOR_LANES(l, lanes) lane_write(warp, op->result[0], l, lanes);
  return STEP_NEXT;
}
