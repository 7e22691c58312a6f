/* The load/store unit. Instructions wait in a queue, whose head does one thing a cycle: a pass over
 * the shared-memory banks, a look-up in the constant cache, or sending a line down the L1's
 * pipeline. The L1 sees only the last stage of that pipeline. When it refuses a line, all that is
 * behind must wait, even what would hit: that is occlusion. */
#pragma once
#include "csim/sm/parts.h"

void lsu_create(Lsu *lsu, const GpuConfig *config, Arena *arena);
void lsu_destroy(Lsu *lsu);
LsuOp *lsu_spare_op(Sm *sm, const OpTiming *timing); /* stays spare until lsu_accept */
void lsu_accept(Sm *sm, LsuOp *op, Step step);
void lsu_resume(const Sm *sm); /* as sm_resume */
void lsu_cycle(Sm *sm, uint64_t now);
void lsu_memory_done(Sm *sm, TokenKind kind, uint32_t owner);

/* The rest is shared by the unit's own files. */

static inline bool is_on_chip(const LsuOp *op) {
  Space space = op->access.space;
  return space == SPACE_SHARED || space == SPACE_CONSTANT || space == SPACE_PARAM;
}

static inline void lsu_prefetch(const LsuOp *op) {
  for (size_t at = 0; at < offsetof(LsuOp, access.operands); at += 64)
    __builtin_prefetch((const char *)op + at);
}

/* The instruction leaves the unit at the horizon, and its result follows after `latency` more. */
void lsu_write_result(Sm *sm, const LsuOp *op, uint32_t latency);
void lsu_close_line(Sm *sm, LsuOp *op); /* the last one completes it, or makes its fence due */
void lsu_start_fence(Sm *sm, LsuOp *op);
void lsu_finish_fence(Sm *sm, LsuOp *op);
void lsu_retire(Sm *sm, LsuOp *op);

void lsu_run_last_stage(Sm *sm);
void lsu_line_done(Sm *sm, LsuOp *op);
void lsu_update_mshrs(Sm *sm);
