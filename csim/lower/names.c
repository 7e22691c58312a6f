/* Which values share a register: splitting them apart, and joining them to save moves. */
#include "csim/lower/code.h"
#include "csim/lower/steps.h"
#include "csim/ptx/liveness.h"

enum { MAX_PARTNERS = 8, COALESCING_ROUNDS = 3 };

typedef struct {
  int writes;
  int name;        /* what it is called for now */
  int last_write;  /* the last that overwrites it in the block in hand */
  int live_out_of; /* one more than the last block that it was found to outlive */
  int renamed_in;  /* one more than the block for which `name` holds */
} Split;

static int name_in(const Split *splits, int reg, int b) {
  return splits[reg].renamed_in == b + 1 ? splits[reg].name : reg;
}

static void split_instruction(const Lowering *lowering, Split *splits, int b, int index) {
  PtxInstruction *instruction = &lowering->function->instructions[index];
  Mentions mentions;
  find_mentions(instruction, &mentions);
  if (instruction->guard != PTX_NONE) instruction->guard = name_in(splits, instruction->guard, b);
  for (int n = 0; n < mentions.count; n++)
    if (!mentions.at[n]->is_written)
      mentions.at[n]->index = name_in(splits, mentions.at[n]->index, b);
  for (int n = 0; n < mentions.count; n++) {
    if (!mentions.at[n]->is_written) continue;
    int reg = mentions.at[n]->index;
    Split *split = &splits[reg];
    if (split->writes > 1 && ptx_overwrites(instruction)) {
      bool escapes = split->last_write == index && split->live_out_of == b + 1;
      split->name = escapes ? reg : add_register_like(lowering, reg);
      split->renamed_in = b + 1;
    }
    mentions.at[n]->index = name_in(splits, reg, b);
  }
}

void split_values(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  PtxFlow flow = ptx_flow_build(function);
  PtxLiveness liveness = ptx_liveness_build(function, &flow);
  Split *splits = BY_REGISTER(function, Split);
  bool *is_pinned = find_pinned(function);
  PtxUses uses;
  for (int i = 0; i < code_length(function); i++) {
    ptx_uses(&function->instructions[i], &uses);
    for (int n = 0; n < uses.write_count; n++)
      splits[uses.writes[n]].writes += !is_pinned[uses.writes[n]];
  }
  for (int b = 0; b < flow.block_count; b++) {
    const PtxBlock *block = &flow.blocks[b];
    for (int i = 0; i < arrlen(liveness.live_out[b]); i++)
      splits[liveness.live_out[b][i]].live_out_of = b + 1;
    for (int i = block->first; i < block->end; i++) {
      if (!ptx_overwrites(&function->instructions[i])) continue;
      ptx_uses(&function->instructions[i], &uses);
      for (int n = 0; n < uses.write_count; n++) splits[uses.writes[n]].last_write = i;
    }
    for (int i = block->first; i < block->end; i++) split_instruction(lowering, splits, b, i);
  }
  free(is_pinned);
  free(splits);
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
}

/* Two registers with a move between them. */
typedef struct {
  int to, from;
  bool interferes;
} Pair;

typedef struct {
  int count, pairs[MAX_PARTNERS];
} Partners;

static bool is_plain_move(const PtxFunction *function, const PtxInstruction *instruction) {
  return is_copy(function, instruction) && instruction->guard == PTX_NONE &&
         !instruction->is_folded && !function->registers[instruction->operands[1].index].is_folded;
}

static Pair *find_pairs(const PtxFunction *function, Partners *partners) {
  Pair *pairs = NULL;
  bool *is_pinned = find_pinned(function);
  for (int i = 0; i < code_length(function); i++) {
    const PtxInstruction *move = &function->instructions[i];
    if (!is_plain_move(function, move)) continue;
    int to = move->operands[0].index, from = move->operands[1].index;
    if (is_pinned[to] || is_pinned[from] || to == from ||
        MAX(partners[to].count, partners[from].count) == MAX_PARTNERS)
      continue;
    partners[to].pairs[partners[to].count++] = (int)arrlen(pairs);
    partners[from].pairs[partners[from].count++] = (int)arrlen(pairs);
    arrput(pairs, ((Pair){to, from, false}));
  }
  free(is_pinned);
  return pairs;
}

/* A register interferes with a partner that is live, or also written, where it gets another value.
 */
static void note_writes(const PtxLiveSet *live, const PtxInstruction *instruction,
                        const Partners *partners, Pair *pairs) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  int copied =
      is_plain_move(live->function, instruction) ? instruction->operands[1].index : PTX_NONE;
  for (int n = 0; n < uses.write_count; n++) {
    int reg = uses.writes[n];
    for (int i = 0; i < partners[reg].count; i++) {
      Pair *pair = &pairs[partners[reg].pairs[i]];
      int other = pair->to + pair->from - reg;
      pair->interferes |= other != copied && ptx_is_live(live, other);
      for (int k = 0; k < uses.write_count; k++) pair->interferes |= uses.writes[k] == other;
    }
  }
}

static void find_interference(const PtxFunction *function, const Partners *partners, Pair *pairs) {
  PtxFlow flow = ptx_flow_build(function);
  PtxLiveness liveness = ptx_liveness_build(function, &flow);
  PtxLiveSet live = ptx_live_create(function);
  for (int b = 0; b < flow.block_count; b++) {
    ptx_live_start(&live, &liveness, b);
    for (int i = flow.blocks[b].end - 1; i >= flow.blocks[b].first; i--) {
      note_writes(&live, &function->instructions[i], partners, pairs);
      ptx_live_step_back(&live, &function->instructions[i]);
    }
  }
  ptx_live_free(&live);
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
}

/* `names` is by register: one more than its new name, or 0. */
static void rename_all(PtxFunction *function, const int *names) {
  for (PtxInstruction *at = function->instructions;
       at < function->instructions + code_length(function); at++) {
    Mentions mentions;
    find_mentions(at, &mentions);
    for (int n = 0; n < mentions.count; n++)
      if (names[mentions.at[n]->index]) mentions.at[n]->index = names[mentions.at[n]->index] - 1;
    if (at->guard != PTX_NONE && names[at->guard]) at->guard = names[at->guard] - 1;
    if (is_plain_move(function, at) && at->operands[0].index == at->operands[1].index) drop(at);
  }
  sweep(function);
}

/* Interference is known only between pairs, so a register joins one partner in a round. */
static bool coalesce_once(PtxFunction *function) {
  Partners *partners = BY_REGISTER(function, Partners);
  Pair *pairs = find_pairs(function, partners);
  if (pairs) find_interference(function, partners, pairs);
  int *names = BY_REGISTER(function, int);
  bool has_joined = false;
  for (int i = (int)arrlen(pairs) - 1; i >= 0; i--) {
    Pair pair = pairs[i];
    if (pair.interferes || names[pair.to] || names[pair.from]) continue;
    names[pair.to] = names[pair.from] = pair.to + 1;
    function->registers[pair.to].is_narrow &= function->registers[pair.from].is_narrow;
    has_joined = true;
  }
  if (has_joined) rename_all(function, names);
  free(names);
  free(partners);
  arrfree(pairs);
  return has_joined;
}

void coalesce_moves(const Lowering *lowering) {
  for (int round = 0; round < COALESCING_ROUNDS && coalesce_once(lowering->function); round++)
    continue;
}
