#include "sw/runtime/graph.h"

#include "sw/runtime/pool.h"

static cudaGraphNodeParams params_of_copy(const CopyTask *copy) {
  cudaExtent extent = copy->extent;
  if (!copy->from_place)
    return (cudaGraphNodeParams){
        cudaGraphNodeTypeMemset,
        .memset = {(void *)copy->to.start, copy->to.pitch, (uint8_t)copy->pattern, 1, extent.width,
                   extent.height}};
  Box to = copy->to, from = copy->from;
  unsigned kind = 2U * (copy->from_place == PLACE_DEVICE) + (copy->to_place == PLACE_DEVICE);
  return (cudaGraphNodeParams){
      cudaGraphNodeTypeMemcpy,
      .memcpy.copyParams = {.srcPtr = {(void *)from.start, from.pitch, extent.width, from.rows},
                            .dstPtr = {(void *)to.start, to.pitch, extent.width, to.rows},
                            .extent = extent,
                            .kind = kind}};
}

static cudaGraphNodeParams params_of(const Task *task) {
  const KernelTask *kernel = &task->kernel;
  switch (task->kind) {
    case TASK_KERNEL:
      return (cudaGraphNodeParams){cudaGraphNodeTypeKernel,
                                   .kernel = {(void *)kernel->host,
                                              {kernel->grid.x, kernel->grid.y, kernel->grid.z},
                                              {kernel->block.x, kernel->block.y, kernel->block.z},
                                              kernel->shared_bytes,
                                              NULL,
                                              NULL}};
    case TASK_COPY: return params_of_copy(&task->copy);
    case TASK_HOST:
      return (cudaGraphNodeParams){cudaGraphNodeTypeHost,
                                   .host = {task->host.function, task->host.data}};
    default: return (cudaGraphNodeParams){.type = cudaGraphNodeTypeEmpty};
  }
}

NodeContent content_of_task(Task task) { return (NodeContent){params_of(&task), task, NULL}; }

static void *leased_by(const NodeContent *content) {
  const cudaGraphNodeParams *params = &content->params;
  return params->type == cudaGraphNodeTypeMemAlloc  ? params->alloc.dptr
         : params->type == cudaGraphNodeTypeMemFree ? params->free.dptr
                                                    : NULL;
}

NodeContent content_clone(const NodeContent *content) {
  NodeContent clone = {content->params, task_clone(&content->task), NULL};
  if (leased_by(content)) lease_hold(leased_by(content));
  if (content->params.type == cudaGraphNodeTypeGraph) {
    clone.params.graph.graph = graph_clone(content->params.graph.graph);
    clone.params.graph.graph->is_owned = true;
  }
  return clone;
}

void content_free(NodeContent *content) {
  if (leased_by(content)) lease_release(leased_by(content));
  if (content->params.type == cudaGraphNodeTypeGraph) graph_destroy(content->params.graph.graph);
  free(content->task.bytes);
  arrfree(content->arguments);
}

Graph *graph_create(void) { return handle_create(HANDLE_GRAPH, sizeof(Graph)); }

Node *graph_add(Graph *graph, NodeContent content, Node *const *before, size_t count) {
  static uint64_t ids;
  Node *node = handle_create(HANDLE_NODE, sizeof *node);
  *node = (Node){content, graph, .id = ++ids};
  arrput(graph->nodes, node);
  for (size_t i = 0; i < count; i++) graph_connect(before[i], node);
  return node;
}

Graph *graph_clone(const Graph *original) {
  Graph *clone = graph_create();
  Node **nodes = original->nodes;
  for (size_t i = 0; i < arrlenu(nodes); i++) {
    nodes[i]->twin = graph_add(clone, content_clone(&nodes[i]->content), NULL, 0);
    hmput(clone->clones, nodes[i]->id, nodes[i]->twin);
  }
  for (size_t i = 0; i < arrlenu(nodes); i++)
    for (size_t n = 0; n < arrlenu(nodes[i]->before); n++)
      graph_connect(nodes[i]->before[n]->twin, nodes[i]->twin);
  return clone;
}

Node *graph_clone_of(Graph *clone, const Node *original) {
  return hmget(clone->clones, original->id);
}

static void free_node(Node *node) {
  content_free(&node->content);
  arrfree(node->before);
  arrfree(node->after);
  handle_destroy(HANDLE_NODE, node);
}

void graph_destroy(Graph *graph) {
  for (size_t i = 0; i < arrlenu(graph->nodes); i++) free_node(graph->nodes[i]);
  arrfree(graph->nodes);
  hmfree(graph->clones);
  handle_destroy(HANDLE_GRAPH, graph);
}

static size_t place_of(Node *const *nodes, const Node *node) {
  size_t place = 0;
  while (place < arrlenu(nodes) && nodes[place] != node) place++;
  return place;
}

static void take_out(Node **nodes, const Node *node) {
  size_t place = place_of(nodes, node);
  arrdel(nodes, place);
}

void graph_check_edges(const cudaGraphEdgeData *edges, size_t count) {
  for (size_t i = 0; edges && i < count; i++)
    if (edges[i].from_port || edges[i].to_port || edges[i].type)
      runtime_unsupported("a programmatic edge in a graph");
}

bool graph_has_edge(const Node *from, const Node *to) {
  return arrlenu(from->after) < arrlenu(to->before)
             ? place_of(from->after, to) < arrlenu(from->after)
             : place_of(to->before, from) < arrlenu(to->before);
}

void graph_connect(Node *from, Node *to) {
  arrput(from->after, to);
  arrput(to->before, from);
}

void graph_disconnect(Node *from, Node *to) {
  take_out(from->after, to);
  take_out(to->before, from);
}

void graph_remove(Node *node) {
  Graph *graph = node->graph;
  while (arrlenu(node->before)) graph_disconnect(node->before[0], node);
  while (arrlenu(node->after)) graph_disconnect(node, node->after[0]);
  take_out(graph->nodes, node);
  for (size_t i = 0; i < hmlenu(graph->clones); i++)
    if (graph->clones[i].value == node) graph->clones[i].value = NULL;
  free_node(node);
}

bool graph_has_all(const Graph *graph, Node *const *nodes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!nodes || !node_is(nodes[i]) || nodes[i]->graph != graph) return false;
    nodes[i]->count = 0;
  }
  for (size_t i = 0; i < count; i++)
    if (nodes[i]->count++) return false;
  return true;
}

/* A node goes as soon as it has been come to and all before it have gone, so an order that is
 * already right is kept. */
bool graph_sort(Graph *graph) {
  Node **nodes = graph->nodes, **sorted = NULL;
  bool children_are_sound = true;
  for (size_t i = 0; i < arrlenu(nodes); i++) nodes[i]->count = arrlenu(nodes[i]->before) + 1;
  for (size_t i = 0, followed = 0; i < arrlenu(nodes); i++) {
    if (node_type(nodes[i]) == cudaGraphNodeTypeGraph)
      children_are_sound &= graph_sort(nodes[i]->content.params.graph.graph);
    if (!--nodes[i]->count) arrput(sorted, nodes[i]);
    for (; followed < arrlenu(sorted); followed++) {
      Node **after = sorted[followed]->after;
      for (size_t n = 0; n < arrlenu(after); n++)
        if (!--after[n]->count) arrput(sorted, after[n]);
    }
  }
  bool is_whole = arrlenu(sorted) == arrlenu(nodes);
  if (is_whole && sorted) memcpy((void *)nodes, (void *)sorted, arrlenu(sorted) * sizeof(Node *));
  arrfree(sorted);
  return is_whole && children_are_sound;
}

bool graph_has_memory(const Graph *graph) {
  for (size_t i = 0; i < arrlenu(graph->nodes); i++)
    if (leased_by(&graph->nodes[i]->content)) return true;
  return false;
}

bool graph_may_free(const Graph *graph, const void *pointer) {
  for (size_t i = 0; i < arrlenu(graph->nodes); i++)
    if (node_type(graph->nodes[i]) == cudaGraphNodeTypeMemFree &&
        leased_by(&graph->nodes[i]->content) == pointer)
      return false;
  return lease_is_of_graph(pointer);
}
