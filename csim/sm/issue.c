/* Issue: executes a warp's next instruction, and sends it down its pipeline. */
#include "csim/sm/lsu.h"
#include "csim/sm/scoreboard.h"

/* The port predicts one load's misses in a cycle. If several issue, that is the widest. */
static void credit_demand(Sm *sm, LsuOp *op, uint64_t now) {
  LsuOp *rival = sm->demanded_at == now ? sm->demander : NULL;
  if (rival && rival->line_count >= op->line_count) return;
  if (rival) rival->demand = 0;
  op->demand = sm->out.demand;
  sm->demander = op;
  sm->demanded_at = now;
}

static Step issue_to_lsu(Sm *sm, unsigned w, const OpTiming *timing, uint64_t earliest) {
  Warp *exec = sm->warps[w].exec;
  LsuOp *op = lsu_spare_op(sm);
  op->timing = timing;
  op->warp = w;
  op->pc = exec->pc;
  op->is_reported = bits_has(sm->in.load, w);
  op->demand = 0;
  op->earliest = sm->has_sub_cores ? earliest : 0;
  Step step = exec_step(exec, &op->access);
  if (step == STEP_FAULT) return step;
  lsu_accept(sm, op, step);
  if (sm->out.demand && op->is_reported) credit_demand(sm, op, sm->horizon);
  return step;
}

/* The outcome is what the instruction adds to its counts in the kernel's branch profile. */
static Step step_and_report_branch(Sm *sm, unsigned w) {
  Warp *exec = sm->warps[w].exec;
  const BranchCount *after = &exec->launch->branches[exec->pc], before = *after;
  Step step = exec_step(exec, NULL);
  bool splits = after->split != before.split, taken = splits || after->taken != before.taken;
  sm->has_events = true;
  sm->in.branched |= bit(w);
  sm->in.taken = bits_with(sm->in.taken, w, taken);
  sm->in.diverged = bits_with(sm->in.diverged, w, splits);
  return step;
}

static void commit_copies(Copies *copies) {
  copies->commits++;
  copies->pending[COPY_GROUPS - 1] += copies->pending[COPY_GROUPS - 2];
  for (unsigned age = COPY_GROUPS - 2; age > 0; age--)
    copies->pending[age] = copies->pending[age - 1];
  copies->pending[0] = 0;
}

/* A large GPU's warps outgrow the host's caches, so those of one cycle are asked for together. */
void issue_prefetch(const Sm *sm, WarpMask warps) {
  FOR_EACH_BIT(w, warps) {
    const SmWarp *warp = &sm->warps[w];
    __builtin_prefetch(warp->exec);
    __builtin_prefetch(warp->written_at + warp->timing->slots[0]);
  }
}

bool issue_for(Sm *sm, unsigned w, uint64_t now) {
  const Chip *chip = sm->chip;
  SmWarp *warp = &sm->warps[w];
  uint32_t pc = warp->pc;
  const OpTiming *timing = warp->timing;
  const OpCost *cost = &chip->costs[timing->op_class];
  sm->books->profiles[warp->seat][pc].cycles[STATE_ISSUED]++;
  warp->exec->launch->clock = now;
  sm->ready &= ~bit(w);

  uint64_t result_at = units_accept(sm, w, cost, now) + cost->latency;
  Step step;
  if (cost->unit == UNIT_LSU && timing->op_class != OP_SHUFFLE) {
    step = issue_to_lsu(sm, w, timing, result_at);
  } else {
    scoreboard_write(warp, timing, result_at);
    if (timing->copy == COPY_COMMITS) commit_copies(&sm->copies[w]);
    bool reports = sm->reads & (WARP_READS(branched) | WARP_READS(taken) | WARP_READS(diverged)) &&
                   warp->exec->launch->kernel->origins[pc].instruction->opcode == PTX_OP_BRA;
    step = reports ? step_and_report_branch(sm, w) : exec_step(warp->exec, NULL);
  }
  if (step == STEP_FAULT) return false;
  bool exits = step == STEP_EXIT;
  warp->pc = warp->exec->pc;
  warp->timing += (int64_t)warp->pc - pc;
  if (step == STEP_BARRIER || exits) {
    sm->arrived_at[w] = now;
    warp->event_pc = pc;
    sm->parked |= bit(w);
    if (!exits && chip->config.barrier_cycles)
      scoreboard_arrive_at(sm, w, now + chip->config.barrier_cycles);
    else
      sm->events |= bit(w);
  }
  if (exits) sm->live &= ~bit(w);
  bool goes_on = warp->pc == pc + 1 && !exits;
  if (!goes_on || timing->op_class == OP_BRANCH)
    warp->resume_at =
        now + (goes_on ? chip->config.branch_cycles : chip->config.branch_taken_cycles);
  fetch_advance(sm, w, goes_on);
  return true;
}
