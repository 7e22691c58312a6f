/* The scoreboard: from which cycle a warp's next instruction can issue.
 *
 * Most results have a known time at issue, so a warp that waits for them is put in a timing wheel.
 * One that waits for the load/store unit is looked at again when that completes something. */
#pragma once
#include "csim/sm/parts.h"

/* In place of a cycle. The second is the greater, so that it wins when an instruction needs both.
 */
#define PENDING_ON_CHIP (NEVER - 1)
#define PENDING_MEMORY NEVER

static inline void scoreboard_write(SmWarp *warp, const OpTiming *timing, uint64_t at) {
  for (unsigned i = 0; i < timing->write_count; i++) warp->written_at[timing->slots[i]] = at;
  if (at < PENDING_ON_CHIP) warp->drained_at = MAX(warp->drained_at, at);
}

static inline void scoreboard_enter_wheel(Sm *sm, unsigned w, uint64_t at) {
  sm->wheel[at % WHEEL_CYCLES] |= bit(w);
  sm->wheel_used |= bit(at % WHEEL_CYCLES);
}

static inline void scoreboard_wait_until(Sm *sm, unsigned w, uint64_t at) {
  if (at <= sm->horizon) {
    sm->ready |= bit(w);
    return;
  }
  if (at - sm->horizon >= WHEEL_CYCLES) {
    sm->distant |= bit(w);
    at = sm->horizon + WHEEL_CYCLES - 1;
  }
  scoreboard_enter_wheel(sm, w, at);
}

/* For a parked warp, which reaches its barrier within a turn of the wheel. */
static inline void scoreboard_arrive_at(Sm *sm, unsigned w, uint64_t at) {
  sm->arriving |= bit(w);
  scoreboard_enter_wheel(sm, w, at);
}

static inline bool scoreboard_awaits_copies(const Copies *copies, unsigned spared) {
  for (unsigned age = spared; age < COPY_GROUPS; age++)
    if (copies->pending[age]) return true;
  return false;
}

/* For a warp with a buffered instruction that is not parked, ready or in the wheel. */
__attribute__((always_inline)) static inline void scoreboard_check(Sm *sm, unsigned w) {
  const SmWarp *warp = &sm->warps[w];
  const OpTiming *timing = warp->timing;
  uint64_t at = warp->resume_at;
  for (unsigned i = 0; i < timing->slot_count; i++)
    at = MAX(at, warp->written_at[timing->slots[i]]);
  if (timing->guard && at < PENDING_ON_CHIP)
    at = MAX(at,
             warp->written_at[timing->slots[timing->guard - 1]] + sm->chip->config.sm_guard_cycles);
  if (timing->drains || timing->op_class == OP_FENCE)
    at = MAX(at, warp->pending ? PENDING_MEMORY : warp->drained_at);
  if (timing->copy >= COPY_WAITS &&
      scoreboard_awaits_copies(&sm->copies[w], timing->copy - COPY_WAITS))
    at = PENDING_MEMORY;

  sm->in.long_wait = bits_with(sm->in.long_wait, w, at == PENDING_MEMORY);
  sm->awaiting_lsu = bits_with(sm->awaiting_lsu, w, at >= PENDING_ON_CHIP);
  if (at < PENDING_ON_CHIP) scoreboard_wait_until(sm, w, at);
}

static inline void scoreboard_describe(Sm *sm, unsigned w, const OpCost *cost) {
  const SmWarp *warp = &sm->warps[w];
  sm->in.pc[w] = (uint16_t)warp->pc;
  sm->in.threads[w] = (uint8_t)bits_count(warp->exec->active);
  sm->in.unit[w] = (uint8_t)cost->kind;
  sm->in.buffered[w] = warp->buffered;
}

/* A new instruction has come to the front of the warp's buffer: tells the port what it is. */
static inline void scoreboard_present(Sm *sm, unsigned w) {
  SmWarp *warp = &sm->warps[w];
  const Warp *exec = warp->exec;
  const OpTiming *timing = warp->timing;
  const OpCost *cost = &sm->chip->costs[timing->op_class];
  UnitClass unit = cost->unit;
  WarpIn *in = &sm->in;
  in->sfu = bits_with(in->sfu, w, unit == UNIT_SFU);
  in->lsu = bits_with(in->lsu, w, unit == UNIT_LSU);
  in->load = bits_with(in->load, w, timing->is_load && timing->op_class == OP_GLOBAL);
  if (sm->has_sub_cores) {
    sm->sub_cores.bound_for[warp->kind] &= ~bit(w);
    warp->kind = (uint8_t)cost->kind;
    sm->sub_cores.bound_for[warp->kind] |= bit(w);
  }
  if (sm->reads & (WARP_READS(pc) | WARP_READS(threads) | WARP_READS(unit) | WARP_READS(buffered)))
    scoreboard_describe(sm, w, cost);
  for (unsigned i = 0; i < timing->slot_count; i++) warp_prefetch(exec, timing->slots[i]);
  if (!bits_has(sm->parked, w)) scoreboard_check(sm, w);
}

static inline void scoreboard_unpark(Sm *sm, unsigned w) {
  sm->parked &= ~bit(w);
  sm->in.long_wait &= ~bit(w);
  if (bits_has(sm->buffered, w)) scoreboard_check(sm, w);
}

/* The warps that are due at the horizon become ready, or arrive. */
static inline void scoreboard_turn_wheel(Sm *sm) {
  unsigned entry = sm->horizon % WHEEL_CYCLES;
  WarpMask due = sm->wheel[entry], distant = due & sm->distant;
  sm->wheel[entry] = 0;
  sm->wheel_used &= ~bit(entry);
  sm->ready |= due & ~distant & ~sm->arriving;
  sm->events |= due & sm->arriving;
  sm->arriving &= ~due;
  sm->distant &= ~distant;
  FOR_EACH_BIT(w, distant) scoreboard_check(sm, w);
}

/* The first cycle, from the horizon on, in which the wheel holds a warp; or NEVER. */
static inline uint64_t scoreboard_next_turn(const Sm *sm) {
  if (!sm->wheel_used) return NEVER;
  unsigned entry = sm->horizon % WHEEL_CYCLES;
  uint64_t ahead = sm->wheel_used >> entry | sm->wheel_used << (-entry % WHEEL_CYCLES);
  return sm->horizon + bits_first(ahead);
}
