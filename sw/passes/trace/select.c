/* Trace selection and layout. Taking edges from the busiest down links two blocks only if each is
 * the other's likeliest neighbour that is still free. No tail is duplicated, since that would put
 * off the reconvergence of warps that have split. */
#include "base/alloc.h"
#include "sw/passes/trace/steps.h"

typedef struct {
  int from, to;
  double weight;
} Edge;

static int by_weight(const void *left, const void *right) {
  const Edge *a = left, *b = right;
  if (a->weight != b->weight) return a->weight < b->weight ? 1 : -1;
  return a->from != b->from ? a->from - b->from : a->to - b->to;
}

/* Negative for an edge that is not to be used. */
typedef double Weigh(const Cfg *cfg, int from, int to);

static Edge *sorted_edges(const Cfg *cfg, Weigh *weigh) {
  Edge *edges = NULL;
  for (int from = 0; from < arrlen(cfg->blocks); from++)
    for (int side = NEXT; side <= TAKEN && !cfg->blocks[from].is_removed; side++) {
      int to = cfg->blocks[from].successors[side];
      double weight = to == PTX_NONE ? -1 : weigh(cfg, from, to);
      if (weight >= 0) arrput(edges, ((Edge){from, to, weight}));
    }
  if (edges) qsort(edges, arrlenu(edges), sizeof *edges, by_weight);
  return edges;
}

static void link_blocks(const Cfg *cfg, Traces *traces, Weigh *weigh) {
  int *other_end = xcalloc(arrlenu(cfg->blocks), sizeof(int));
  for (int head = 0; head < arrlen(cfg->blocks); head++) {
    if (traces->before[head] != PTX_NONE) continue;
    int tail = head;
    while (traces->after[tail] != PTX_NONE) tail = traces->after[tail];
    other_end[head] = tail;
    other_end[tail] = head;
  }
  Edge *edges = sorted_edges(cfg, weigh);
  for (int i = 0; i < arrlen(edges); i++) {
    int from = edges[i].from, to = edges[i].to, head = other_end[from], tail = other_end[to];
    if (traces->after[from] != PTX_NONE || traces->before[to] != PTX_NONE || head == to) continue;
    traces->after[from] = to;
    traces->before[to] = from;
    other_end[head] = tail;
    other_end[tail] = head;
  }
  arrfree(edges);
  free(other_end);
}

/* A trace goes forwards along edges that most warps visit, and prefers those that they take whole:
 * a warp that splits has to run the other side too. */
static double weigh_for_trace(const Cfg *cfg, int from, int to) {
  Traffic traffic = cfg_traffic(cfg, from, to);
  bool is_likely = 2 * traffic.any > cfg->blocks[from].visits;
  return is_likely && cfg->blocks[to].rank > cfg->blocks[from].rank ? traffic.whole : -1;
}

/* Running into the next block saves a jump, or the lesser of a branch's two. */
static double weigh_for_layout(const Cfg *cfg, int from, int to) {
  const CfgBlock *block = &cfg->blocks[from];
  if (!block_branches(block)) return cfg_traffic(cfg, from, to).any;
  return MIN(block->traffic[NEXT].any, block->traffic[TAKEN].any);
}

Traces traces_select(const Cfg *cfg) {
  size_t count = arrlenu(cfg->blocks);
  Traces traces = {xcalloc(count, sizeof(int)), xcalloc(count, sizeof(int))};
  for (size_t b = 0; b < count; b++) traces.before[b] = traces.after[b] = PTX_NONE;
  link_blocks(cfg, &traces, weigh_for_trace);
  return traces;
}

void traces_free(Traces *traces) {
  free(traces->before);
  free(traces->after);
}

int *traces_lay_out(const Cfg *cfg, Traces *traces) {
  link_blocks(cfg, traces, weigh_for_layout);
  int *order = NULL;
  for (int head = 0; head < arrlen(cfg->blocks); head++) {
    if (cfg->blocks[head].is_removed || traces->before[head] != PTX_NONE) continue;
    for (int b = head; b != PTX_NONE; b = traces->after[b]) arrput(order, b);
  }
  return order;
}

double layout_jumps(const Cfg *cfg, const int *order) {
  double jumps = 0;
  for (int i = 0; i < arrlen(order); i++) {
    const int *sides = cfg->blocks[order[i]].successors;
    bool runs_on =
        i + 1 < arrlen(order) && (sides[NEXT] == order[i + 1] || sides[TAKEN] == order[i + 1]);
    if (sides[NEXT] != PTX_NONE && !runs_on) jumps += weigh_for_layout(cfg, order[i], sides[NEXT]);
  }
  return jumps;
}
