/* Puts the blocks in an order in which only loops jump backwards and each loop is in one piece, and
 * then writes the fewest jumps that this order needs. */
#include "csim/lower/code.h"
#include "csim/lower/steps.h"
#include "csim/ptx/flow.h"

enum { MAX_HOPS = 64 }; /* through blocks that only jump, which may form a circle */

typedef struct {
  int taken, next; /* where its bra and its end lead, past blocks that only jump; or PTX_NONE */
  int *successors, *predecessors; /* stb_ds arrays; none is a lone return, unless a brx needs it */
  int entered, left;              /* when the search did, from 1 */
  int depth, loop;                /* of loops around it; one more than the last header found */
  int waits_for;                  /* predecessors that must be placed first */
  int start;                      /* in the new code, once placed */
} Node;

typedef struct {
  const Lowering *lowering;
  PtxFlow flow;
  Node *nodes;
  PtxInstruction *code; /* stb_ds array, whose jumps name blocks until they get labels */
} Layout;

static PtxInstruction *last_of(const Layout *layout, int b) {
  return &layout->lowering->function->instructions[layout->flow.blocks[b].end - 1];
}

static bool is_only(const Layout *layout, int b, PtxOpcode opcode) {
  const PtxBlock *block = &layout->flow.blocks[b];
  const PtxInstruction *last = last_of(layout, b);
  return block->end == block->first + 1 && last->opcode == opcode && last->guard == PTX_NONE;
}

static bool only_returns(const Layout *layout, int b) {
  return is_only(layout, b, PTX_OP_RET) || is_only(layout, b, PTX_OP_EXIT);
}

static int block_named(const Layout *layout, const PtxOperand *label) {
  return layout->flow.block_of[layout->lowering->function->labels[label->index].target];
}

static int past_jumps(const Layout *layout, int b) {
  for (int hops = 0; hops < MAX_HOPS && is_only(layout, b, PTX_OP_BRA); hops++)
    b = block_named(layout, last_of(layout, b)->operands);
  return b;
}

static void find_successors(Layout *layout, int b) {
  Node *node = &layout->nodes[b];
  const PtxInstruction *last = last_of(layout, b);
  bool goes_on = last->guard != PTX_NONE || ptx_opcode_effect(last->opcode) != PTX_EFFECT_JUMP;
  node->taken = PTX_NONE;
  node->next = goes_on ? past_jumps(layout, b + 1) : PTX_NONE;
  PtxOperand *labels;
  int count = ptx_branch_labels(last, &labels);
  if (last->opcode == PTX_OP_BRA) {
    int target = past_jumps(layout, block_named(layout, labels));
    *(goes_on && target != node->next ? &node->taken : &node->next) = target;
  } else {
    for (int i = 0; i < count; i++) arrput(node->successors, block_named(layout, &labels[i]));
  }
  if (node->taken != PTX_NONE && !only_returns(layout, node->taken))
    arrput(node->successors, node->taken);
  if (node->next != PTX_NONE && !only_returns(layout, node->next))
    arrput(node->successors, node->next);
}

static void search(Node *nodes) {
  struct {
    int block, successor;
  } *stack = NULL, top = {0, 0};
  int time = nodes[0].entered = 1;
  for (arrput(stack, top); arrlen(stack);) {
    top = arrlast(stack);
    if (arrlast(stack).successor++ == arrlen(nodes[top.block].successors)) {
      nodes[arrpop(stack).block].left = ++time;
      continue;
    }
    int to = nodes[top.block].successors[top.successor];
    arrput(nodes[to].predecessors, top.block);
    if (nodes[to].entered) continue;
    nodes[to].entered = ++time;
    top.block = to, top.successor = 0;
    arrput(stack, top);
  }
  arrfree(stack);
}

/* Whether the search came to `b` by way of `above`, so that an edge from b to it closes a loop. */
static bool is_below(const Node *nodes, int b, int above) {
  return nodes[above].entered <= nodes[b].entered && nodes[b].left <= nodes[above].left;
}

static void mark_loop(Node *nodes, int header) {
  int *work = NULL;
  for (int i = 0; i < arrlen(nodes[header].predecessors); i++) {
    int from = nodes[header].predecessors[i];
    if (is_below(nodes, from, header))
      arrput(work, from);
    else
      nodes[header].waits_for++;
  }
  while (arrlen(work)) {
    int b = arrpop(work);
    if (b == header || nodes[b].loop == header + 1 || !is_below(nodes, b, header)) continue;
    nodes[b].loop = header + 1;
    nodes[b].depth++;
    for (int i = 0; i < arrlen(nodes[b].predecessors); i++) arrput(work, nodes[b].predecessors[i]);
  }
  arrfree(work);
}

/* Of the blocks that can be next, takes the deepest, and of those the latest to be ready. A header
 * counts as outside its own loop. */
static int *choose_order(Node *nodes, int count) {
  int **ready = (int **)xcalloc((size_t)count + 1, sizeof *ready), *order = NULL;
  arrput(ready[0], 0);
  for (int depth = 0; depth >= 0;) {
    if (!arrlen(ready[depth])) {
      arrfree(ready[depth]);
      depth--;
      continue;
    }
    int b = arrpop(ready[depth]);
    arrput(order, b);
    for (int i = 0; i < arrlen(nodes[b].successors); i++) {
      int to = nodes[b].successors[i];
      if (is_below(nodes, b, to) || --nodes[to].waits_for) continue;
      arrput(ready[nodes[to].depth], to);
      depth = MAX(depth, nodes[to].depth);
    }
  }
  free((void *)ready);
  return order;
}

/* A jump to a lone return becomes that return. `branch` gives its lines. */
static void add_jump(Layout *layout, const PtxInstruction *branch, int to, int guard,
                     bool negates) {
  PtxInstruction jump = *last_of(layout, to);
  if (!only_returns(layout, to)) {
    jump = instruction_at(layout->lowering, branch, "bra", 1);
    jump.operands[0] = (PtxOperand){PTX_OPERAND_LABEL, .index = to};
  }
  jump.guard = guard;
  jump.is_guard_negated = negates;
  arrput(layout->code, jump);
}

static void place(Layout *layout, int b, int following) {
  const PtxBlock *block = &layout->flow.blocks[b];
  const PtxInstruction *last = last_of(layout, b);
  Node *node = &layout->nodes[b];
  node->start = (int)arrlen(layout->code);
  for (int i = block->first; i < block->end - (last->opcode == PTX_OP_BRA); i++)
    arrput(layout->code, layout->lowering->function->instructions[i]);
  PtxOperand *labels;
  for (int n = last->opcode == PTX_OP_BRX ? ptx_branch_labels(last, &labels) : 0; n--;)
    labels[n].index = block_named(layout, &labels[n]);
  int next = node->next;
  if (node->taken != PTX_NONE) {
    bool repeats = !only_returns(layout, next) && is_below(layout->nodes, b, next);
    bool leaves = only_returns(layout, next) && !is_below(layout->nodes, b, node->taken);
    bool swaps = node->taken == following || (next != following && (repeats || leaves));
    add_jump(layout, last, swaps ? next : node->taken, last->guard,
             last->is_guard_negated != swaps);
    if (swaps) next = node->taken;
  }
  if (next != PTX_NONE && next != following) add_jump(layout, last, next, PTX_NONE, false);
}

static void add_labels(Layout *layout) {
  PtxFunction *function = layout->lowering->function;
  int *label_of = xcalloc((size_t)layout->flow.block_count, sizeof(int)); /* plus one */
  arrfree(function->labels);
  for (int i = 0; i < arrlen(layout->code); i++) {
    PtxOperand *labels;
    for (int n = ptx_branch_labels(&layout->code[i], &labels); n--;) {
      int b = labels[n].index;
      if (!label_of[b])
        label_of[b] =
            1 + ptx_add_label(layout->lowering->module, function, "$L", layout->nodes[b].start);
      labels[n].index = label_of[b] - 1;
    }
  }
  free(label_of);
}

void lay_out(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  Layout layout = {lowering, .flow = ptx_flow_build(function)};
  int count = layout.flow.block_count;
  Node *nodes = layout.nodes = xcalloc((size_t)count, sizeof(Node));
  for (int b = 0; b < count; b++) find_successors(&layout, b);
  search(nodes);
  for (int b = 0; b < count; b++) mark_loop(nodes, b);
  int *order = choose_order(nodes, count);
  for (int i = 0; i < arrlen(order); i++)
    place(&layout, order[i], i + 1 < arrlen(order) ? order[i + 1] : PTX_NONE);
  add_labels(&layout);
  arrfree(function->instructions);
  function->instructions = layout.code;
  arrfree(order);
  for (int b = 0; b < count; b++) {
    arrfree(nodes[b].successors);
    arrfree(nodes[b].predecessors);
  }
  free(nodes);
  ptx_flow_free(&layout.flow);
}
