/* From a function to blocks, and back. */
#include "sw/passes/trace/cfg.h"

#include "base/alloc.h"
#include "csim/ptx/edit.h"

int cfg_add_block(Cfg *cfg, int next) {
  arrput(cfg->blocks, ((CfgBlock){.successors = {next, PTX_NONE}, .label = PTX_NONE}));
  return (int)arrlen(cfg->blocks) - 1;
}

/* The flow graph's block b is block b + 1 here, after an entry that is added. */
static void read_block(Cfg *cfg, const PtxFlow *flow, int b) {
  const PtxFunction *function = cfg->job->function;
  const PtxBlock *from = &flow->blocks[b];
  int index = cfg_add_block(cfg, b + 2);
  CfgBlock *block = &cfg->blocks[index];
  block->pragma = function->instructions[from->first].pragma;
  block->line = function->instructions[from->first].line;
  for (int i = from->first; i < from->end; i++) {
    arrput(block->code, function->instructions[i]);
    arrlast(block->code).pragma = NULL;
  }
  if (ptx_opcode_effect(arrlast(block->code).opcode) != PTX_EFFECT_JUMP) return;
  block->jump = arrpop(block->code);
  bool is_guarded = block->jump.guard != PTX_NONE;
  block->has_jump = is_guarded || from->leaves;
  if (!from->leaves)
    block->successors[is_guarded ? TAKEN : NEXT] = from->successors[0] + 1;
  else if (!is_guarded)
    block->successors[NEXT] = PTX_NONE;
}

static void read_counts(Cfg *cfg, const PtxFlow *flow) {
  const BranchProfile *branches = cfg->job->profile->branches;
  for (int i = 0; i < arrlen(branches); i++) {
    if (branches[i].instruction >= arrlen(cfg->job->function->instructions)) continue;
    CfgBlock *block = &cfg->blocks[flow->block_of[branches[i].instruction] + 1];
    double taken = (double)branches[i].count.taken, passed = (double)branches[i].count.not_taken;
    block->traffic[TAKEN] = (Traffic){taken, taken + (double)branches[i].count.split};
    block->traffic[NEXT] = (Traffic){passed, passed + (double)branches[i].count.split};
  }
}

Cfg cfg_build(const Job *job) {
  Cfg cfg = {.job = job};
  PtxFlow flow = ptx_flow_build(job->function);
  cfg_add_block(&cfg, 1);
  cfg.blocks[0].line = job->function->instructions[0].line;
  for (int b = 0; b < flow.block_count; b++) read_block(&cfg, &flow, b);
  for (int i = 0; i < arrlen(job->function->labels); i++)
    cfg.blocks[flow.block_of[job->function->labels[i].target] + 1].label = i;
  read_counts(&cfg, &flow);
  ptx_flow_free(&flow);
  return cfg;
}

Cfg cfg_copy(const Cfg *cfg) {
  Cfg copy = {.job = cfg->job};
  for (int b = 0; b < arrlen(cfg->blocks); b++) {
    CfgBlock block = cfg->blocks[b];
    block.code = NULL;
    block.predecessors = block.live_in = NULL;
    for (int i = 0; i < arrlen(cfg->blocks[b].code); i++)
      arrput(block.code, cfg->blocks[b].code[i]);
    arrput(copy.blocks, block);
  }
  return copy;
}

void cfg_free(Cfg *cfg) {
  for (int b = 0; b < arrlen(cfg->blocks); b++) {
    arrfree(cfg->blocks[b].code);
    arrfree(cfg->blocks[b].predecessors);
    arrfree(cfg->blocks[b].live_in);
  }
  arrfree(cfg->blocks);
}

static void emit_branch(Cfg *cfg, PtxInstruction branch, int target) {
  const Job *job = cfg->job;
  CfgBlock *block = &cfg->blocks[target];
  if (block->label == PTX_NONE) block->label = ptx_add_label(job->module, job->function, "$L", 0);
  branch.operands = ptx_allocate(job->module, sizeof *branch.operands);
  *branch.operands = (PtxOperand){PTX_OPERAND_LABEL, .index = block->label};
  arrput(job->function->instructions, branch);
}

/* `following` is the block that control would run into. */
static void emit_block(Cfg *cfg, const CfgBlock *block, int following, PtxInstruction go_to) {
  PtxFunction *function = cfg->job->function;
  for (int i = 0; i < arrlen(block->code); i++) arrput(function->instructions, block->code[i]);
  int next = block->successors[NEXT], taken = block->successors[TAKEN];
  if (block_branches(block)) {
    bool is_inverted = taken == following ||
                       (next != following && block->traffic[NEXT].any > block->traffic[TAKEN].any);
    PtxInstruction branch = block->jump;
    branch.is_guard_negated ^= is_inverted;
    emit_branch(cfg, branch, is_inverted ? next : taken);
    if (is_inverted) next = taken;
  } else if (block->has_jump) {
    arrput(function->instructions, block->jump);
  }
  go_to.line = block->line;
  if (arrlen(function->instructions)) go_to.source = arrlast(function->instructions).source;
  if (next != PTX_NONE && next != following) emit_branch(cfg, go_to, next);
}

void cfg_emit(Cfg *cfg, const int *order, int *starts) {
  PtxFunction *function = cfg->job->function;
  PtxInstruction go_to = ptx_make_instruction(cfg->job->module, "bra.uni", 1);
  int *firsts = NULL;
  arrfree(function->instructions);
  for (int i = 0; i < arrlen(order); i++) {
    const CfgBlock *block = &cfg->blocks[order[i]];
    int first = (int)arrlen(function->instructions);
    arrput(firsts, first);
    emit_block(cfg, block, starts || i + 1 == arrlen(order) ? PTX_NONE : order[i + 1], go_to);
    if (first < arrlen(function->instructions))
      function->instructions[first].pragma = block->pragma;
    if (starts) starts[order[i]] = first;
  }
  for (int i = 0; i < arrlen(order); i++) {
    int label = cfg->blocks[order[i]].label;
    if (label != PTX_NONE) function->labels[label].target = firsts[i];
  }
  arrfree(firsts);
}

bool cfg_is_live_in(const Cfg *cfg, int block, int reg) {
  const int *live = block == PTX_NONE ? NULL : cfg->blocks[block].live_in;
  int low = 0, high = (int)arrlen(live);
  while (low < high) {
    int middle = (low + high) / 2;
    if (live[middle] == reg) return true;
    if (live[middle] < reg)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}

Traffic cfg_traffic(const Cfg *cfg, int from, int to) {
  const CfgBlock *block = &cfg->blocks[from];
  if (!block_branches(block)) return (Traffic){block->visits, block->visits};
  return block->traffic[block->successors[TAKEN] == to ? TAKEN : NEXT];
}
