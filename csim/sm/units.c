/* The units that instructions issue to: pipelines that the slots share, behind queues, or those of
 * each slot's own sub-core. */
#include "csim/sm/parts.h"

/* ---- Shared pipelines ---- */

/* The first cycle from `start` on in which the unit can begin an instruction. It delivers one
 * result a cycle, so a short instruction waits if it would finish together with a longer one. */
static uint64_t pipe_opening(const Pipe *pipe, uint32_t latency, uint64_t start) {
  start = MAX(start, pipe->free_at);
  uint64_t finish = start + latency - pipe->started_at;
  return finish < 64 ? start + bits_first(~(pipe->finishes >> finish)) : start;
}

static void pipe_begin(Pipe *pipe, const OpPlan *plan, uint64_t start) {
  uint64_t elapsed = start - pipe->started_at;
  pipe->finishes = elapsed < 64 ? pipe->finishes >> elapsed : 0;
  if (plan->latency < 63) pipe->finishes |= bit(plan->latency);
  pipe->started_at = start;
  pipe->free_at = start + plan->interval;
}

/* Queues an instruction for the unit that can begin it first. Returns when it does. */
static uint64_t pipes_accept(Pipes *pipes, const OpPlan *plan, uint64_t now) {
  uint64_t in_turn = MAX(now, pipes->starts[(pipes->issued - 1) % PIPES_MAX_QUEUE]);
  Pipe *best = &pipes->unit[0];
  uint64_t start = pipe_opening(best, plan->latency, in_turn);
  for (uint32_t i = 1; i < pipes->units && start > in_turn; i++) {
    uint64_t opening = pipe_opening(&pipes->unit[i], plan->latency, in_turn);
    if (opening < start) start = opening, best = &pipes->unit[i];
  }
  pipe_begin(best, plan, start);
  pipes->starts[pipes->issued++ % PIPES_MAX_QUEUE] = start;
  uint32_t last_to_leave = pipes->issued - pipes->depth + pipes->units - 1;
  pipes->open_at = pipes->starts[last_to_leave % PIPES_MAX_QUEUE] + 1;
  return start;
}

/* How many instructions the queue can take in cycle `at`. Lowers *change to when that next grows.
 */
static uint32_t pipes_room(const Pipes *pipes, uint64_t at, uint64_t *change) {
  if (pipes->open_at <= at) return pipes->units;
  for (uint32_t room = 0;; room++) {
    uint64_t leaves = pipes->starts[(pipes->issued - pipes->depth + room) % PIPES_MAX_QUEUE] + 1;
    if (leaves <= at) continue;
    *change = MIN(*change, leaves);
    return room;
  }
}

static uint64_t update_shared(Sm *sm) {
  const GpuConfig *config = &sm->chip->config;
  uint64_t change = NEVER;
  uint32_t sp = pipes_room(&sm->sp, sm->horizon, &change);
  uint32_t sfu = pipes_room(&sm->sfu, sm->horizon, &change);
  sm->in.ready = sm->ready;
  sm->in.sp_free = (uint8_t)MIN(sp, sm->slots);
  sm->in.sfu_free = (uint8_t)MIN(sfu, sm->slots);
  sm->in.lsu_free = sm->lsu.queue_count < config->lsu_queue;
  if (SM_DRIVES(sm, unit_free))
    sm->in.unit_free = warp_units_free(&sm->in, sm->slots, config->sfu_runs_f64);
  return change;
}

/* ---- Sub-cores ---- */

/* An arithmetic unit takes an instruction once its input is free. Memory instructions queue for
 * their addresses, so a burst of them issues faster than a stream. */
static uint64_t sub_core_accept(Sm *sm, unsigned slot, const OpPlan *plan, uint64_t now) {
  SubCores *cores = &sm->sub_cores;
  if (plan->kind <= WARP_UNIT_F32 && plan->interval <= 2) {
    cores->held[plan->kind] |= sm->slot_warps[slot] * (plan->interval - 1U);
    return now;
  }
  uint64_t start = now, free_at = now + plan->interval;
  if (plan->unit == UNIT_LSU) {
    uint64_t slack = (uint64_t)(sm->chip->config.lsu_queue - 1) * plan->interval;
    start = MAX(now, cores->addressed_at[slot]);
    cores->addressed_at[slot] = start + plan->interval;
    free_at = MAX(cores->addressed_at[slot], slack) - slack;
  }
  unsigned unit = plan->kind * WARP_MAX_SLOTS + slot;
  cores->free_at[unit] = free_at;
  cores->busy |= (uint64_t)(free_at > now + 1) << unit;
  return start;
}

/* Slot s has warp s, so the low bits of a set of whole slots are those slots. */
static void describe_sub_cores(Sm *sm) {
  const SubCores *cores = &sm->sub_cores;
  const WarpMask others[WARP_UNIT_MEMORY + 1] = {
      cores->held[0], cores->held[1], [WARP_UNIT_MEMORY] = sm->lsu.crowded};
  sm->in.unit_free = 0;
  for (unsigned kind = 0; kind <= WARP_UNIT_MEMORY; kind++) {
    uint64_t busy = cores->busy >> kind * WARP_MAX_SLOTS | others[kind];
    sm->in.unit_free |= (~busy & bits_below(sm->slots)) << kind * sm->slots;
  }
}

static uint64_t update_sub_cores(Sm *sm) {
  SubCores *cores = &sm->sub_cores;
  bool describes = SM_DRIVES(sm, unit_free);
  WarpMask blocked = sm->ready & ((cores->held[WARP_UNIT_INTEGER] & sm->groups[WARP_UNIT_INTEGER]) |
                                  (cores->held[WARP_UNIT_F32] & sm->groups[WARP_UNIT_F32]));
  uint64_t change =
      blocked || (describes && cores->held[0] | cores->held[1]) ? sm->horizon + 1 : NEVER;
  FOR_EACH_BIT(unit, cores->busy) {
    if (cores->free_at[unit] <= sm->horizon) {
      cores->busy &= ~bit(unit);
      continue;
    }
    unsigned kind = unit / WARP_MAX_SLOTS;
    WarpMask bound = kind == WARP_UNIT_MEMORY ? sm->in.lsu : sm->groups[kind];
    WarpMask waiting = sm->ready & bound & sm->slot_warps[unit % WARP_MAX_SLOTS];
    if (waiting || describes) change = MIN(change, cores->free_at[unit]);
    blocked |= waiting;
  }
  sm->in.ready = sm->ready & ~blocked & ~(sm->in.lsu & sm->lsu.crowded);
  if (describes) describe_sub_cores(sm);
  cores->held[0] = cores->held[1] = 0;
  return change;
}

/* ---- Either ---- */

uint64_t units_accept(Sm *sm, unsigned slot, const OpPlan *plan, uint64_t now) {
  if (sm->has_sub_cores) return sub_core_accept(sm, slot, plan, now);
  if (plan->unit == UNIT_LSU) return now;
  return pipes_accept(plan->unit == UNIT_SP ? &sm->sp : &sm->sfu, plan, now);
}

uint64_t units_update(Sm *sm) {
  sm->in.sfu = sm->groups[WARP_UNIT_SFU] | sm->groups[GROUP_F64_ON_SFU];
  sm->in.lsu = sm->groups[WARP_UNIT_MEMORY] | sm->groups[GROUP_LOAD];
  sm->in.load = sm->groups[GROUP_LOAD] & sm->buffered;
  return sm->has_sub_cores ? update_sub_cores(sm) : update_shared(sm);
}
