/* The scoreboard: from which cycle a warp's next instruction can issue.
 *
 * Most results have a known time at issue, so a warp that waits for them is put in a timing wheel.
 * One that waits for the load/store unit is looked at again when that completes something. */
#pragma once
#include "base/hot.h"
#include "csim/sm/parts.h"

/* In place of a cycle. The second is the greater, so that it wins when an instruction needs both.
 * A guard's cycles may be added to either. */
#define PENDING_ON_CHIP (UINT64_C(1) << 62)
#define PENDING_MEMORY (UINT64_C(1) << 63)

static inline void scoreboard_write(SmWarp *warp, const OpTiming *timing, uint64_t at) {
  for (unsigned i = 0; i < timing->write_count; i++) warp->written_at[timing->slots[i]] = at;
  if (at < PENDING_ON_CHIP) warp->drained_at = MAX(warp->drained_at, at);
}

ALWAYS_INLINE void scoreboard_wait_until(Sm *sm, unsigned w, uint64_t at) {
  if (at >= sm->horizon + WHEEL_CYCLES) {
    sm->distant |= bit(w);
    at = sm->horizon + WHEEL_CYCLES - 1;
  }
  WarpMask waits = (WarpMask)(at > sm->horizon); /* no branch, which the host would mispredict */
  sm->ready |= (waits ^ 1) << w;
  sm->wheel[at % WHEEL_CYCLES] |= waits << w;
  sm->wheel_used |= waits << at % WHEEL_CYCLES;
}

/* For a parked warp, which reaches its barrier within a turn of the wheel. */
static inline void scoreboard_arrive_at(Sm *sm, unsigned w, uint64_t at) {
  sm->arriving |= bit(w);
  sm->wheel[at % WHEEL_CYCLES] |= bit(w);
  sm->wheel_used |= bit(at % WHEEL_CYCLES);
}

static inline bool scoreboard_awaits_copies(const Copies *copies, unsigned spared) {
  for (unsigned age = spared; age < COPY_GROUPS; age++)
    if (copies->pending[age]) return true;
  return false;
}

static inline uint64_t scoreboard_odd_wait(const Sm *sm, unsigned w, uint64_t at) {
  const SmWarp *warp = &sm->warps[w];
  const OpTiming *timing = warp->plan->timing;
  for (unsigned i = PLAN_SLOTS; i < timing->slot_count; i++)
    at = MAX(at, warp->written_at[timing->slots[i]]);
  if (timing->drains || timing->op_class == OP_FENCE)
    at = MAX(at, warp->pending ? PENDING_MEMORY : warp->drained_at);
  bool awaits_copies = timing->copy >= COPY_WAITS &&
                       scoreboard_awaits_copies(&sm->copies[w], timing->copy - COPY_WAITS);
  return awaits_copies ? PENDING_MEMORY : at;
}

/* For a warp with a buffered instruction that is not parked, ready, in the wheel or marked as
 * waiting for the load/store unit. */
ALWAYS_INLINE void scoreboard_check(Sm *sm, unsigned w) {
  const SmWarp *warp = &sm->warps[w];
  const OpPlan *plan = warp->plan;
  uint64_t at = MAX(warp->resume_at, warp->written_at[plan->guard] + plan->guard_cycles);
  for (unsigned i = 0; i < PLAN_SLOTS; i++) at = MAX(at, warp->written_at[plan->slots[i]]);
  if (plan->waits_oddly) at = scoreboard_odd_wait(sm, w, at);
  if (at < PENDING_ON_CHIP) {
    scoreboard_wait_until(sm, w, at);
    return;
  }
  sm->in.long_wait |= at / PENDING_MEMORY << w;
  sm->awaiting_lsu |= bit(w);
}

ALWAYS_INLINE void scoreboard_check_again(Sm *sm, unsigned w) {
  sm->rests_until = 0;
  sm->in.long_wait &= ~bit(w);
  sm->awaiting_lsu &= ~bit(w);
  if (bits_has(sm->buffered, w)) scoreboard_check(sm, w);
}

static inline void scoreboard_describe(Sm *sm, unsigned w) {
  const SmWarp *warp = &sm->warps[w];
  sm->in.pc[w] = (uint16_t)warp->pc;
  sm->in.threads[w] =
      (uint8_t)MAX(bits_count(warp->exec->active), 1); /* foresight may have ended it */
  sm->in.unit[w] = warp->plan->kind;
  sm->in.buffered[w] = warp->buffered;
}

/* A new instruction has come to the front of the warp's buffer: tells the port what it is. */
static inline void scoreboard_present(Sm *sm, unsigned w) {
  SmWarp *warp = &sm->warps[w];
  const OpPlan *plan = warp->plan;
  sm->groups[warp->group] &= ~bit(w);
  warp->group = plan->group;
  sm->groups[plan->group] |= bit(w);
  if (sm->reads & (WARP_READS(pc) | WARP_READS(threads) | WARP_READS(unit) | WARP_READS(buffered)))
    scoreboard_describe(sm, w);
  for (unsigned i = 0; i < PLAN_SLOTS - 1; i++) warp_prefetch(warp->exec, plan->slots[i]);
  if (!bits_has(sm->parked, w)) scoreboard_check(sm, w);
}

static inline void scoreboard_unpark(Sm *sm, unsigned w) {
  sm->parked &= ~bit(w);
  scoreboard_check_again(sm, w);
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
