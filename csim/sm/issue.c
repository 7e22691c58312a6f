/* Issue: executes a warp's next instruction, and sends it down its pipeline. */
#include "csim/sm/foresight.h"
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

static Executed execute(Sm *sm, unsigned w, Access *access) {
  Warp *exec = sm->warps[w].exec;
  if (sm->chip->config.ideal_barriers) return foresight_next(sm, w, access);
  if (!access) return execute_and_watch(exec, NULL);
  Step step = exec_step(exec, access);
  return (Executed){step, .pc = exec->pc};
}

static Executed issue_to_lsu(Sm *sm, unsigned w, const OpPlan *plan, uint64_t earliest) {
  LsuOp *op = lsu_spare_op(sm, plan->timing);
  op->timing = plan->timing;
  op->warp = w;
  op->pc = sm->warps[w].pc;
  op->is_reported = plan->group == GROUP_LOAD;
  op->demand = 0;
  op->earliest = sm->has_sub_cores ? earliest : 0;
  Executed done = execute(sm, w, &op->access);
  if (done.step == STEP_FAULT) return done;
  lsu_accept(sm, op, done.step);
  if (sm->out.demand && op->is_reported) credit_demand(sm, op, sm->horizon);
  return done;
}

static void report_branch(Sm *sm, unsigned w, Executed done) {
  sm->has_events = true;
  sm->in.branched |= bit(w);
  sm->in.taken = bits_with(sm->in.taken, w, done.is_taken);
  sm->in.diverged = bits_with(sm->in.diverged, w, done.splits);
}

static void commit_copies(Copies *copies) {
  copies->commits++;
  copies->pending[COPY_GROUPS - 1] += copies->pending[COPY_GROUPS - 2];
  for (unsigned age = COPY_GROUPS - 2; age > 0; age--)
    copies->pending[age] = copies->pending[age - 1];
  copies->pending[0] = 0;
}

static Executed execute_oddly(Sm *sm, unsigned w, const OpPlan *plan, uint64_t result_at) {
  const OpTiming *timing = plan->timing;
  SmWarp *warp = &sm->warps[w];
  if (plan->unit == UNIT_LSU && timing->op_class != OP_SHUFFLE)
    return issue_to_lsu(sm, w, plan, result_at);
  scoreboard_write(warp, timing, result_at);
  if (timing->copy == COPY_COMMITS) commit_copies(&sm->copies[w]);
  if (timing->op_class == OP_BRANCH)
    warp->resume_at = sm->horizon - 1 + sm->chip->config.branch_cycles;
  bool reports = sm->reads & (WARP_READS(branched) | WARP_READS(taken) | WARP_READS(diverged)) &&
                 warp->exec->launch->kernel->origins[warp->pc].instruction->opcode == PTX_OP_BRA;
  Executed done = execute(sm, w, NULL);
  if (reports) report_branch(sm, w, done);
  return done;
}

/* The warp has stopped, or is not at its next PC. */
static void change_course(Sm *sm, unsigned w, Executed done, uint64_t now) {
  const GpuConfig *config = &sm->chip->config;
  SmWarp *warp = &sm->warps[w];
  uint32_t pc = warp->pc;
  bool exits = done.step == STEP_EXIT;
  warp->pc = done.pc;
  warp->plan += (int64_t)warp->pc - pc;
  if (done.step == STEP_BARRIER || exits) {
    sm->arrived_at[w] = now;
    sm->event_pcs[w] = pc;
    sm->parked |= bit(w);
    if (!exits && config->barrier_cycles)
      scoreboard_arrive_at(sm, w, now + config->barrier_cycles);
    else
      sm->events |= bit(w);
  }
  if (exits) sm->live &= ~bit(w);
  if (warp->pc == pc + 1 && !exits) {
    fetch_advance(sm, w);
  } else {
    warp->resume_at = now + config->branch_taken_cycles;
    fetch_redirect(sm, w);
  }
}

bool issue_for(Sm *sm, unsigned w, uint64_t now) {
  SmWarp *warp = &sm->warps[w];
  Warp *exec = warp->exec;
  const OpPlan *plan = warp->plan;
  sm->books->profiles[warp->seat][warp->pc].cycles[STATE_ISSUED]++;
  exec->launch->clock = now;

  uint64_t result_at = units_accept(sm, warp->slot, plan, now) + plan->latency;
  Executed done = {0};
  if (plan->issues_oddly) {
    done = execute_oddly(sm, w, plan, result_at);
  } else {
    warp->written_at[plan->written] = result_at * (plan->written != NO_SLOT);
    warp->drained_at = MAX(warp->drained_at, result_at);
    done.step = exec_step(exec, NULL);
    done.pc = exec->pc;
  }
  if (done.step < STEP_BARRIER && done.pc == warp->pc + 1) {
    warp->pc++;
    warp->plan++;
    fetch_advance(sm, w);
  } else if (done.step != STEP_FAULT) {
    change_course(sm, w, done, now);
  }
  return done.step != STEP_FAULT;
}
