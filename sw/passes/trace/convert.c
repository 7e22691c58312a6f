/* If-conversion. A warp that splits at a branch runs both sides anyway, so guards do the same work
 * without the jumps, and leave one larger block to schedule. */
#include "base/alloc.h"
#include "csim/lower/motion.h"
#include "sw/passes/trace/steps.h"

enum { MAX_SIDE_INSTRUCTIONS = 48 };

/* In issue slots: what a branch costs, with the wait for its condition and the lost fetch. */
#define BRANCH_COST 2.0

static bool can_guard(const Cfg *cfg, const PtxInstruction *instruction, int condition) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int i = 0; i < uses.write_count; i++)
    if (uses.writes[i] == condition) return false;
  return motion_of(cfg->job->function, instruction) <= MOTION_STORE;
}

/* Whether only `head` leads to the block, which can take guards and goes straight on. */
static bool is_side(const Cfg *cfg, int head, int b) {
  const CfgBlock *block = &cfg->blocks[b];
  if (block->has_jump || arrlen(block->predecessors) != 1) return false;
  if (arrlen(block->code) > MAX_SIDE_INSTRUCTIONS) return false;
  for (int i = 0; i < arrlen(block->code); i++)
    if (!can_guard(cfg, &block->code[i], cfg->blocks[head].jump.guard)) return false;
  return true;
}

/* The block in which the branch's sides meet, or PTX_NONE. One side may be the edge alone. */
static int find_join(const Cfg *cfg, int head) {
  const int *sides = cfg->blocks[head].successors;
  int ends[2];
  for (int side = NEXT; side <= TAKEN; side++)
    ends[side] =
        is_side(cfg, head, sides[side]) ? cfg->blocks[sides[side]].successors[NEXT] : sides[side];
  return ends[NEXT] == ends[TAKEN] ? ends[NEXT] : PTX_NONE;
}

/* The other lanes are bound for block `others`. What they do not need may be overwritten. */
static void append_side(const Cfg *cfg, int head, int side, int others, PtxInstruction **code) {
  Predication predication = predication_for(cfg, head, side, code);
  for (int i = 0; i < arrlen(cfg->blocks[side].code); i++) {
    PtxInstruction instruction = cfg->blocks[side].code[i];
    PtxUses uses;
    ptx_uses(&instruction, &uses);
    bool is_harmless = true;
    for (int n = 0; n < uses.write_count; n++)
      is_harmless &= !cfg_is_live_in(cfg, others, uses.writes[n]);
    if (is_harmless && motion_of(cfg->job->function, &instruction) == MOTION_FREE) {
      append_speculated(&predication, instruction);
    } else {
      instruction.discards_old = is_harmless && ptx_overwrites(&instruction);
      append_predicated(&predication, instruction);
    }
  }
}

/* Issue slots that a warp gains on average. One that used to skip a side now runs through it. */
static double expected_gain(const Cfg *cfg, int head, int join) {
  const CfgBlock *block = &cfg->blocks[head];
  double gain = BRANCH_COST, rarer_share = 1;
  for (int side = NEXT; side <= TAKEN; side++) {
    int b = block->successors[side];
    double share = block->traffic[side].any / block->visits;
    rarer_share = b == join ? 0 : MIN(rarer_share, share);
    for (int i = 0; b != join && i < arrlen(cfg->blocks[b].code); i++)
      gain -= (1 - share) * interval_of(cfg->job->options->config, &cfg->blocks[b].code[i]);
  }
  return gain + rarer_share; /* one of two sides ended in a jump */
}

bool propose_conversion(const Cfg *cfg, int head, Proposal *proposal) {
  const CfgBlock *block = &cfg->blocks[head];
  int join = block_branches(block) && block->visits > 0 ? find_join(cfg, head) : PTX_NONE;
  if (join == PTX_NONE || expected_gain(cfg, head, join) <= 0) return false;
  int first = block->successors[NEXT], second = block->successors[TAKEN];
  proposal->cfg = cfg_copy(cfg);
  CfgBlock *merged = &proposal->cfg.blocks[head];
  if (first != join) append_side(cfg, head, first, second, &merged->code);
  if (second != join) append_side(cfg, head, second, join, &merged->code);
  merged->has_jump = false;
  merged->successors[NEXT] = join;
  merged->successors[TAKEN] = PTX_NONE;
  double split = block->traffic[NEXT].any - block->traffic[NEXT].whole;
  proposal->line = block->jump.line;
  proposal->summary =
      xasprintf("if-conversion into %td instructions (%.0f%% of warps split here)",
                arrlen(merged->code) - arrlen(block->code), 100 * split / block->visits);
  return true;
}
