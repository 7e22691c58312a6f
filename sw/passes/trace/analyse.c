/* Tidies a graph after an edit, and brings what is known about it up to date. */
#include "base/alloc.h"
#include "sw/passes/trace/cfg.h"

enum { MAX_EMPTY_CHAIN = 16 }; /* a loop of empty blocks has no end */

static int past_empty_blocks(const Cfg *cfg, int b) {
  for (int i = 0; b != PTX_NONE && i < MAX_EMPTY_CHAIN; i++) {
    const CfgBlock *block = &cfg->blocks[b];
    if (arrlen(block->code) || block->has_jump) break;
    b = block->successors[NEXT];
  }
  return b;
}

static void thread_jumps(Cfg *cfg) {
  for (CfgBlock *block = cfg->blocks; block < cfg->blocks + arrlen(cfg->blocks); block++) {
    for (int side = NEXT; side <= TAKEN; side++)
      block->successors[side] = past_empty_blocks(cfg, block->successors[side]);
    if (!block_branches(block) || block->successors[NEXT] != block->successors[TAKEN]) continue;
    block->has_jump = false;
    block->successors[TAKEN] = PTX_NONE;
  }
}

/* Returns the reachable blocks in postorder, and marks the others as removed. */
static int *search_blocks(Cfg *cfg) {
  int *stack = NULL, *finished = NULL;
  for (int b = 0; b < arrlen(cfg->blocks); b++) cfg->blocks[b].is_removed = b != 0;
  arrput(stack, 0);
  while (arrlen(stack)) {
    const int *successors = cfg->blocks[arrlast(stack)].successors;
    int unseen = PTX_NONE;
    for (int side = NEXT; side <= TAKEN; side++)
      if (successors[side] != PTX_NONE && cfg->blocks[successors[side]].is_removed)
        unseen = successors[side];
    if (unseen == PTX_NONE) {
      int done = arrpop(stack);
      arrput(finished, done);
    } else {
      cfg->blocks[unseen].is_removed = false;
      arrput(stack, unseen);
    }
  }
  arrfree(stack);
  return finished;
}

/* Sets ranks and predecessors, and returns the reachable blocks by rank. */
static int *rank_blocks(Cfg *cfg) {
  int *finished = search_blocks(cfg), *ranked = NULL;
  for (int b = 0; b < arrlen(cfg->blocks); b++) arrfree(cfg->blocks[b].predecessors);
  while (arrlen(finished)) {
    int b = arrpop(finished);
    CfgBlock *block = &cfg->blocks[b];
    block->rank = (int)arrlen(ranked);
    arrput(ranked, b);
    for (int side = NEXT; side <= TAKEN; side++)
      if (block->successors[side] != PTX_NONE)
        arrput(cfg->blocks[block->successors[side]].predecessors, b);
  }
  arrfree(finished);
  return ranked;
}

static void absorb_followers(Cfg *cfg, CfgBlock *block) {
  while (!block->is_removed && !block->has_jump) {
    CfgBlock *next = &cfg->blocks[block->successors[NEXT]];
    if (arrlen(next->predecessors) != 1) return;
    for (int i = 0; i < arrlen(next->code); i++) arrput(block->code, next->code[i]);
    block->jump = next->jump;
    block->has_jump = next->has_jump;
    for (int side = NEXT; side <= TAKEN; side++) {
      block->successors[side] = next->successors[side];
      block->traffic[side] = next->traffic[side];
    }
    next->is_removed = true;
  }
}

/* The profile counts only branches. Any other block is taken to see the sum of its edges. */
static void count_visits(Cfg *cfg, const int *ranked) {
  for (int i = 0; i < arrlen(ranked); i++) {
    CfgBlock *block = &cfg->blocks[ranked[i]];
    block->visits =
        block_branches(block) ? block->traffic[NEXT].any + block->traffic[TAKEN].whole : 0;
  }
  for (int i = 0; i < arrlen(ranked); i++) {
    CfgBlock *block = &cfg->blocks[ranked[i]];
    if (block_branches(block)) continue;
    double visits = i == 0;
    for (int p = 0; p < arrlen(block->predecessors); p++)
      visits += cfg_traffic(cfg, block->predecessors[p], ranked[i]).any;
    block->visits = visits;
  }
}

static void find_liveness(Cfg *cfg, const int *ranked) {
  const Job *job = cfg->job;
  int *starts = xcalloc(arrlenu(cfg->blocks), sizeof(int));
  cfg_emit(cfg, ranked, starts);
  PtxFlow flow = ptx_flow_build(job->function);
  PtxLiveness liveness = ptx_liveness_build(job->function, &flow);
  for (int i = 0; i < arrlen(ranked); i++) {
    int **live_in = &liveness.live_in[flow.block_of[starts[ranked[i]]]];
    arrfree(cfg->blocks[ranked[i]].live_in);
    cfg->blocks[ranked[i]].live_in = *live_in;
    *live_in = NULL;
  }
  cfg->registers = ptx_peak_registers(job->module, job->function);
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
  free(starts);
}

void cfg_analyse(Cfg *cfg) {
  thread_jumps(cfg);
  int *ranked = rank_blocks(cfg);
  for (int i = 0; i < arrlen(ranked); i++) absorb_followers(cfg, &cfg->blocks[ranked[i]]);
  arrfree(ranked);
  ranked = rank_blocks(cfg);
  count_visits(cfg, ranked);
  find_liveness(cfg, ranked);
  arrfree(ranked);
}
