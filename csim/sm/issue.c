/* Issue: executes a warp's next instruction, and sends it down its pipeline. */
#include "csim/sm/lsu.h"
#include "csim/sm/scoreboard.h"

/* The first cycle from `start` on in which the unit can begin an instruction. It delivers one
 * result a cycle, so a short instruction waits if it would finish together with a longer one. */
static uint64_t pipe_opening(const Pipe *pipe, uint32_t latency, uint64_t start) {
  start = MAX(start, pipe->free_at);
  uint64_t finish = start + latency - pipe->started_at;
  return finish < 64 ? start + bits_first(~(pipe->finishes >> finish)) : start;
}

static void pipe_begin(Pipe *pipe, const OpCost *cost, uint64_t start) {
  uint64_t elapsed = start - pipe->started_at;
  pipe->finishes = elapsed < 64 ? pipe->finishes >> elapsed : 0;
  if (cost->latency < 63) pipe->finishes |= bit(cost->latency);
  pipe->started_at = start;
  pipe->free_at = start + cost->interval;
}

/* Queues an instruction for the unit that can begin it first. Returns the cycles that it waits. */
static uint64_t pipes_accept(Pipes *pipes, const OpCost *cost, uint64_t now) {
  uint64_t in_turn = MAX(now, pipes->starts[(pipes->issued - 1) % PIPES_MAX_QUEUE]);
  Pipe *best = &pipes->unit[0];
  uint64_t start = pipe_opening(best, cost->latency, in_turn);
  for (uint32_t i = 1; i < pipes->units && start > in_turn; i++) {
    uint64_t opening = pipe_opening(&pipes->unit[i], cost->latency, in_turn);
    if (opening < start) start = opening, best = &pipes->unit[i];
  }
  pipe_begin(best, cost, start);
  pipes->starts[pipes->issued++ % PIPES_MAX_QUEUE] = start;
  uint32_t last_to_leave = pipes->issued - pipes->depth + pipes->units - 1;
  pipes->open_at = pipes->starts[last_to_leave % PIPES_MAX_QUEUE] + 1;
  return start - now;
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

uint64_t issue_update_units(Sm *sm) {
  const GpuConfig *config = &sm->chip->config;
  uint64_t change = NEVER;
  uint32_t sp = pipes_room(&sm->sp, sm->horizon, &change);
  uint32_t sfu = pipes_room(&sm->sfu, sm->horizon, &change);
  sm->in.sp_free = (uint8_t)MIN(sp, sm->slots);
  sm->in.sfu_free = (uint8_t)MIN(sfu, sm->slots);
  sm->in.lsu_free = sm->lsu.queue_count < config->lsu_queue;
  if (SM_DRIVES(sm, unit_free))
    sm->in.unit_free = warp_units_free(&sm->in, sm->slots, config->sfu_runs_f64);
  return change;
}

/* Fetch predicts that no branch is taken. When the PC goes elsewhere, what was fetched after the
 * branch is lost: the rest of the buffer, or else the whole of the next fetch. */
static void advance_buffer(Sm *sm, unsigned w, uint32_t issued_pc) {
  SmWarp *warp = &sm->warps[w];
  bool goes_on = warp->exec->pc == issued_pc + 1 && warp->exec->live;
  if (--warp->buffered && goes_on) {
    scoreboard_present(sm, w);
    return;
  }
  warp->is_mispredicted = !goes_on && !warp->buffered;
  sm->buffered &= ~bit(w);
  sm->in.buffered[w] = 0;
  sm->in.load &= ~bit(w);
  sm->in.fetchable = bits_with(sm->in.fetchable, w, warp->exec->live);
}

static Step issue_to_lsu(Sm *sm, unsigned w, const OpTiming *timing) {
  Warp *exec = sm->warps[w].exec;
  LsuOp *op = lsu_spare_op(sm->chip);
  op->timing = timing;
  op->warp = w;
  op->pc = exec->pc;
  op->is_reported = bits_has(sm->in.load, w);
  op->demand = sm->out.demand;
  Step step = exec_step(exec, &op->access);
  if (step != STEP_FAULT) lsu_accept(sm, op, step);
  return step;
}

/* The outcome is what the instruction adds to its counts in the kernel's branch profile. */
static Step step_and_report_branch(Sm *sm, unsigned w) {
  Warp *exec = sm->warps[w].exec;
  const BranchCount *after = &sm->chip->launch->kernel->branches[exec->pc], before = *after;
  Step step = exec_step(exec, NULL);
  bool splits = after->split != before.split, taken = splits || after->taken != before.taken;
  sm->has_events = true;
  sm->in.branched |= bit(w);
  sm->in.taken = bits_with(sm->in.taken, w, taken);
  sm->in.diverged = bits_with(sm->in.diverged, w, splits);
  return step;
}

bool issue_from(Sm *sm, unsigned w, uint64_t now) {
  Chip *chip = sm->chip;
  SmWarp *warp = &sm->warps[w];
  uint32_t pc = warp->exec->pc;
  const OpTiming *timing = &chip->timing[pc];
  const OpCost *cost = &chip->costs[timing->op_class];
  chip->profile[pc].cycles[STATE_ISSUED]++;
  sm->in.ready &= ~bit(w);

  Step step;
  if (cost->unit == UNIT_LSU) {
    step = issue_to_lsu(sm, w, timing);
  } else {
    uint64_t queued = pipes_accept(cost->unit == UNIT_SP ? &sm->sp : &sm->sfu, cost, now);
    scoreboard_write(warp, timing, now + queued + cost->latency);
    bool reports = sm->reads & (WARP_READS(branched) | WARP_READS(taken) | WARP_READS(diverged)) &&
                   chip->launch->kernel->origins[pc].instruction->opcode == PTX_OP_BRA;
    step = reports ? step_and_report_branch(sm, w) : exec_step(warp->exec, NULL);
  }
  if (step == STEP_FAULT) return false;
  if (step == STEP_BARRIER || !warp->exec->live) {
    warp->arrived_at = now;
    warp->event_pc = pc;
    sm->events |= bit(w);
    sm->parked |= bit(w);
  }
  if (!warp->exec->live) sm->live &= ~bit(w);
  advance_buffer(sm, w, pc);
  return true;
}
