/* A memory instruction's life: entering the load/store unit, and completing. */
#include "csim/sm/lsu.h"
#include "csim/sm/scoreboard.h"

/* An odd number of lines above the largest stack, so that warps' stacks fall in different sets. */
#define LOCAL_WARP_BYTES ((LAUNCH_MAX_STACK_BYTES / 4 + UINT64_C(37)) * MEM_LINE_BYTES)

LsuOp *lsu_spare_op(Sm *sm, const OpTiming *timing) {
  Lsu *lsu = &sm->lsu;
  bool has_operands = !timing->is_load || timing->copy;
  if (lsu->spare[has_operands]) return lsu->spare[has_operands];
  LsuOp *op =
      arena_take(sm->chip->arena, has_operands ? sizeof *op : offsetof(LsuOp, access.operands));
  op->token = (uint32_t)arrlenu(lsu->ops);
  op->has_operands = has_operands;
  arrput(lsu->ops, op);
  return lsu->spare[has_operands] = op;
}

static void keep_lines(const Sm *sm, LsuOp *op, const Line *lines) {
  if (op->line_count <= LSU_FEW_LINES) {
    memcpy(op->few_lines, lines, sizeof op->few_lines);
    return;
  }
  if (op->line_count > op->line_room) {
    op->line_room = op->line_count <= WARP_LANES ? WARP_LANES : COALESCE_MAX_LINES;
    op->more_lines = arena_take(sm->chip->arena, op->line_room * sizeof *lines);
  }
  op->lines = memcpy(op->more_lines, lines, op->line_count * sizeof *lines);
}

static void find_lines(const Sm *sm, LsuOp *op) {
  const Access *access = &op->access;
  if (access->space == SPACE_SHARED || access->space == SPACE_PARAM) return;
  uint64_t stack = LOCAL_REGION + (sm->index * WARP_MAX_WARPS + op->warp) * LOCAL_WARP_BYTES;
  Line lines[COALESCE_MAX_LINES];
  op->line_count =
      access->space == SPACE_LOCAL ? coalesce_local(access, stack, lines) : coalesce(access, lines);
  keep_lines(sm, op, lines);
}

void lsu_accept(Sm *sm, LsuOp *op, Step step) {
  Lsu *lsu = &sm->lsu;
  SmWarp *warp = &sm->warps[op->warp];
  op->is_fence = step == STEP_FENCE;
  if (step != STEP_ACCESS) {
    if (!op->is_fence && !op->is_reported) return;
    op->access.space = SPACE_GLOBAL;
    op->access.acquires = op->access.releases = false;
  }
  lsu->spare[op->has_operands] = op->next_spare;
  op->lines = op->few_lines;
  op->line_count = 0;
  if (step == STEP_ACCESS) find_lines(sm, op);
  op->lines_sent = op->hits = op->misses = 0;
  op->lines_open = 1; /* until its last line has been offered */
  op->is_answered = false;

  if (op->timing->copy == COPY_JOINS) {
    op->commits = sm->copies[op->warp].commits;
    sm->copies[op->warp].pending[0]++;
  }
  warp->pending++;
  sm->blocks[warp->block].unfinished++;
  scoreboard_write(warp, op->timing, is_on_chip(op) ? PENDING_ON_CHIP : PENDING_MEMORY);
  if (op->is_fence || (op->access.acquires && !is_on_chip(op))) {
    sm->parked |= bit(op->warp);
    sm->in.long_wait |= bit(op->warp);
  }
  lsu->queue[(lsu->queue_head + lsu->queue_count++) % LSU_MAX_QUEUE] = op;
  if (++lsu->queued[warp->slot] == sm->chip->config.lsu_queue)
    lsu->crowded |= sm->slot_warps[warp->slot];
  lsu->wake = MIN(lsu->wake, sm->horizon);
}

void lsu_write_result(Sm *sm, const LsuOp *op, uint32_t latency) {
  SmWarp *warp = &sm->warps[op->warp];
  uint64_t at = sm->horizon + latency + sm->chip->config.sm_pipeline_cycles - 1;
  scoreboard_write(warp, op->timing, MAX(at, op->earliest));
  warp->pending--;
  if (op->timing->copy == COPY_JOINS) {
    Copies *copies = &sm->copies[op->warp];
    copies->pending[MIN(copies->commits - op->commits, COPY_GROUPS - 1)]--;
  }
  if (bits_has(sm->awaiting_lsu, op->warp)) scoreboard_check_again(sm, op->warp);
}

void lsu_retire(Sm *sm, LsuOp *op) {
  op->next_spare = sm->lsu.spare[op->has_operands];
  sm->lsu.spare[op->has_operands] = op;
  block_work_done(sm, &sm->blocks[sm->warps[op->warp].block]);
}

void lsu_finish_fence(Sm *sm, LsuOp *op) {
  lsu_write_result(sm, op, 0);
  scoreboard_unpark(sm, op->warp);
  lsu_retire(sm, op);
}

void lsu_start_fence(Sm *sm, LsuOp *op) {
  if (mem_fence(sm->chip->mem, (int)sm->index, make_token(TOKEN_FENCE, op->token)))
    lsu_finish_fence(sm, op);
}

void lsu_close_line(Sm *sm, LsuOp *op) {
  if (--op->lines_open) return;
  if (op->is_fence || (op->access.acquires && !op->is_answered)) {
    arrput(sm->lsu.acquired, op);
    return;
  }
  if (!op->is_answered) lsu_write_result(sm, op, 0);
  lsu_retire(sm, op);
}
