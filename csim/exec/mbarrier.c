/* mbarrier: a barrier in eight bytes of shared memory, at which threads arrive and which they poll.
 */
#include <string.h>

#include "csim/exec/spaces.h"

enum { MAX_COUNT = (1 << 20) - 1 };

/* PTX leaves the form open. What an arrival returns is a copy from just before it. */
typedef struct {
  uint64_t expected : 20, pending : 20, : 23, phase : 1;
} Mbarrier;

static Mbarrier mbarrier_from(uint64_t bits) {
  Mbarrier barrier;
  memcpy(&barrier, &bits, sizeof barrier);
  return barrier;
}

static bool initialise(Warp *warp, const Op *op, unsigned l, Mbarrier *barrier) {
  uint64_t count = lane_read(warp, op->source[1], l);
  *barrier = mbarrier_from(0);
  barrier->expected = count & MAX_COUNT;
  barrier->pending = barrier->expected;
  if (count >= 1 && count <= MAX_COUNT) return true;
  warp_fault(warp, op, l, FAULT_ILLEGAL_INSTRUCTION,
             "an mbarrier is set up for %lu arrivals; it takes 1 to %d", count, MAX_COUNT);
  return false;
}

static bool arrive(Warp *warp, const Op *op, unsigned l, Mbarrier *barrier) {
  uint64_t count = op->source_count > 1 ? lane_read(warp, op->source[1], l) : 1;
  bool drops = op_has(op, PTX_MOD_ARRIVE_DROP);
  if (count > barrier->pending) {
    warp_fault(warp, op, l, FAULT_ILLEGAL_INSTRUCTION,
               "%lu arrive at an mbarrier that waits for %u; is it set up?", count,
               (unsigned)barrier->pending);
    return false;
  }
  if (drops) barrier->expected = (barrier->expected - count) & MAX_COUNT;
  barrier->pending = (barrier->pending - count) & MAX_COUNT;
  if (barrier->pending) return true;
  barrier->pending = barrier->expected;
  barrier->phase ^= 1;
  return true;
}

/* Its operand is a phase's parity, or what an arrival in that phase returned. */
static bool has_completed(const Warp *warp, const Op *op, unsigned l, Mbarrier barrier) {
  uint64_t operand = lane_read(warp, op->source[1], l);
  return barrier.phase != (op_has(op, PTX_MOD_PARITY) ? operand & 1 : mbarrier_from(operand).phase);
}

/* cp.async.mbarrier.arrive issues once the warp's copies are complete. Without .noinc it first adds
 * the arrival that it then makes, which leaves the barrier as it was. */
static bool update(Warp *warp, const Op *op, unsigned l, Mbarrier *barrier) {
  if (op_has(op, PTX_MOD_INIT)) return initialise(warp, op, l, barrier);
  if (op_has(op, PTX_MOD_INVAL)) {
    *barrier = mbarrier_from(0);
    return true;
  }
  if (op_has(op, PTX_MOD_ASYNC) && !op_has(op, PTX_MOD_NOINC)) return true;
  return arrive(warp, op, l, barrier);
}

Step run_mbarrier(Warp *warp, const Op *op, LaneMask lanes) {
  if (op_has(op, PTX_MOD_PENDING_COUNT)) {
    FOR_LANES(l, lanes)
      lane_write(warp, op->result[0], l, mbarrier_from(lane_read(warp, op->source[0], l)).pending);
    return STEP_NEXT;
  }
  Access own, *access = warp->access ? warp->access : &own;
  bool polls = op->kind == ACCESS_LOAD;
  access_begin(access, warp, op, SPACE_SHARED, lanes);
  FOR_LANES(l, lanes) {
    if (!shared_address(warp, op, l, true, &access->address[l])) return STEP_FAULT;
    uint8_t *at = warp->block->shared + access->address[l];
    uint64_t before;
    memcpy(&before, at, sizeof before);
    Mbarrier barrier = mbarrier_from(before);
    if (!polls && !update(warp, op, l, &barrier)) return STEP_FAULT;
    memcpy(at, &barrier, sizeof barrier);
    if (op->result_count)
      lane_write(warp, op->result[0], l, polls ? has_completed(warp, op, l, barrier) : before);
  }
  warp->launch->changes += !polls;
  return STEP_ACCESS;
}
