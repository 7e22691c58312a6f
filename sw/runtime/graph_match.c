#include "sw/runtime/graph_match.h"

typedef cudaGraphExecUpdateResultInfo Why;

static bool refuse(Why *why, cudaGraphExecUpdateResult result, Node *node, Node *from) {
  *why = (Why){result, node, from};
  return false;
}

static bool is_flat(cudaExtent extent) { return extent.height <= 1 && extent.depth <= 1; }

static bool may_change_copy(const Task *old, const Task *fresh) {
  const CopyTask *a = &old->copy, *b = &fresh->copy;
  bool keeps_places = (a->to_place == PLACE_DEVICE) == (b->to_place == PLACE_DEVICE) &&
                      (a->from_place == PLACE_DEVICE) == (b->from_place == PLACE_DEVICE);
  bool keeps_shape = (is_flat(a->extent) && is_flat(b->extent)) ||
                     memcmp(&a->extent, &b->extent, sizeof a->extent) == 0;
  return old->kind == fresh->kind && keeps_places && keeps_shape;
}

bool content_may_become(NodeContent *old, NodeContent *fresh, unsigned long long flags, Why *why) {
  const KernelTask *a = &old->task.kernel, *b = &fresh->task.kernel;
  if (old->params.type != fresh->params.type)
    return refuse(why, cudaGraphExecUpdateErrorNodeTypeChanged, NULL, NULL);
  switch (old->params.type) {
    case cudaGraphNodeTypeKernel:
      return (a->is_cooperative == b->is_cooperative &&
              (a->priority == b->priority || !(flags & cudaGraphInstantiateFlagUseNodePriority))) ||
             refuse(why, cudaGraphExecUpdateErrorAttributesChanged, NULL, NULL);
    case cudaGraphNodeTypeMemcpy:
    case cudaGraphNodeTypeMemset:
      return may_change_copy(&old->task, &fresh->task) ||
             refuse(why, cudaGraphExecUpdateErrorParametersChanged, NULL, NULL);
    case cudaGraphNodeTypeGraph:
      return graph_may_become(old->params.graph.graph, fresh->params.graph.graph, flags, why);
    default: return true;
  }
}

static int by_id(const void *a, const void *b) {
  const Node *x = *(Node *const *)a, *y = *(Node *const *)b;
  return (x->id > y->id) - (x->id < y->id);
}

/* Also leaves every node without a twin. They are in the order of their making. */
static Node **exits_of(const Graph *graph) {
  Node **exits = NULL;
  for (size_t i = 0; i < arrlenu(graph->nodes); i++) {
    graph->nodes[i]->twin = NULL;
    if (!arrlenu(graph->nodes[i]->after)) arrput(exits, graph->nodes[i]);
  }
  if (exits) qsort((void *)exits, arrlenu(exits), sizeof(Node *), by_id);
  return exits;
}

/* `open` has the old nodes that have a twin, but whose edges have yet to be followed. */
static bool pair_backwards(Node ***open, unsigned long long flags, Why *why) {
  while (arrlenu(*open)) {
    Node *old = arrpop(*open), *fresh = old->twin;
    if (arrlenu(old->before) != arrlenu(fresh->before))
      return refuse(why, cudaGraphExecUpdateErrorTopologyChanged, fresh, NULL);
    if (!content_may_become(&old->content, &fresh->content, flags, why))
      return refuse(why, why->result, fresh, NULL);
    for (size_t i = 0; i < arrlenu(old->before); i++) {
      Node *a = old->before[i], *b = fresh->before[i];
      if (a->twin == b) continue;
      if (a->twin || b->twin) return refuse(why, cudaGraphExecUpdateErrorTopologyChanged, fresh, b);
      a->twin = b;
      b->twin = a;
      arrput(*open, a);
    }
  }
  return true;
}

bool graph_may_become(Graph *old, Graph *fresh, unsigned long long flags, Why *why) {
  if (arrlenu(old->nodes) != arrlenu(fresh->nodes))
    return refuse(why, cudaGraphExecUpdateErrorTopologyChanged, NULL, NULL);
  Node **open = exits_of(old), **exits = exits_of(fresh);
  bool may = arrlenu(open) == arrlenu(exits) || refuse(why, cudaGraphExecUpdateErrorTopologyChanged,
                                                       exits ? arrlast(exits) : NULL, NULL);
  for (size_t i = 0; may && i < arrlenu(open); i++) {
    open[i]->twin = exits[i];
    exits[i]->twin = open[i];
  }
  may = may && pair_backwards(&open, flags, why);
  arrfree(open);
  arrfree(exits);
  return may;
}

void content_become(NodeContent *old, const NodeContent *fresh) {
  if (old->params.type == cudaGraphNodeTypeGraph) {
    graph_become(old->params.graph.graph);
    return;
  }
  NodeContent clone = content_clone(fresh);
  content_free(old);
  *old = clone;
}

void graph_become(Graph *old) {
  for (size_t i = 0; i < arrlenu(old->nodes); i++)
    content_become(&old->nodes[i]->content, &old->nodes[i]->twin->content);
}
