/* Building a graph by hand, and reading its shape. */
#include "base/output.h"
#include "sw/runtime/capture.h"
#include "sw/runtime/graph_content.h"
#include "sw/runtime/launch.h"
#include "sw/runtime/runtime.h"

#define GRAPH_CALL(graph, work) DEVICE_CALL(graph_is(graph) ? (work) : cudaErrorInvalidValue)
#define NODE_CALL(node, work) DEVICE_CALL(node_is(node) ? (work) : cudaErrorInvalidValue)

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  return DEVICE_CALL(flags ? cudaErrorInvalidValue : ANSWER(graph, graph_create()));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return GRAPH_CALL(graph,
                    graph->is_owned ? cudaErrorInvalidValue : (graph_destroy(graph), cudaSuccess));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  return GRAPH_CALL(
      graph, graph_has_memory(graph) ? cudaErrorNotSupported : ANSWER(clone, graph_clone(graph)));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return GRAPH_CALL(clone, node_is(original) && graph_clone_of(clone, original)
                               ? ANSWER(found, graph_clone_of(clone, original))
                               : cudaErrorInvalidValue);
}

/* Nodes. */

static cudaError_t add_node(Node **node, Graph *graph, Node *const *before, size_t count,
                            cudaGraphNodeParams *params) {
  if (!node || !graph_has_all(graph, before, count)) return cudaErrorInvalidValue;
  NodeContent content;
  cudaError_t status = content_make(&content, graph, params);
  if (!status) *node = graph_add(graph, content, before, count);
  return status;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *before, const cudaGraphEdgeData *edges,
                             size_t count, cudaGraphNodeParams *params) {
  graph_check_edges(edges, count);
  return GRAPH_CALL(graph, add_node(node, graph, before, count, params));
}

static cudaError_t set_params(Node *node, cudaGraphNodeParams *params) {
  NodeContent content;
  cudaError_t status = content_remake(&content, node, params);
  if (status) return status;
  content_free(&node->content);
  node->content = content;
  return cudaSuccess;
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params) {
  return NODE_CALL(node, set_params(node, params));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return NODE_CALL(node, ANSWER(type, node_type(node)));
}

/* The streams of a capture, and its events, may name the node. */
static cudaError_t destroy_node(Node *node) {
  if (captures_fill(node->graph) || graph_has_memory(node->graph)) return cudaErrorNotSupported;
  graph_remove(node);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return NODE_CALL(node, destroy_node(node));
}

static KernelTask *kernel_of(Node *node) {
  return node_is(node) && node_type(node) == cudaGraphNodeTypeKernel ? &node->content.task.kernel
                                                                     : NULL;
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue *value) {
  return DEVICE_CALL(kernel_of(node) && value
                         ? (launch_set_attribute(kernel_of(node), id, value), cudaSuccess)
                         : cudaErrorInvalidValue);
}

static cudaError_t get_attribute(const KernelTask *kernel, cudaLaunchAttributeID id,
                                 cudaLaunchAttributeValue *value) {
  if (!kernel || !value) return cudaErrorInvalidValue;
  if (id == cudaLaunchAttributePriority) return ANSWER(&value->priority, kernel->priority);
  if (id == cudaLaunchAttributeCooperative)
    return ANSWER(&value->cooperative, kernel->is_cooperative);
  return cudaErrorInvalidValue;
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue *value) {
  return DEVICE_CALL(get_attribute(kernel_of(node), id, value));
}

/* Edges. */

static cudaError_t change_edges(Graph *graph, Node *const *from, Node *const *to, size_t count,
                                bool adds) {
  if (!adds && graph_has_memory(graph)) return cudaErrorNotSupported;
  for (size_t i = 0; i < count; i++) {
    if (!from || !to || !graph_has_all(graph, (Node *[]){from[i], to[i]}, 2) ||
        graph_has_edge(from[i], to[i]) == adds) {
      while (i--) (adds ? graph_disconnect : graph_connect)(from[i], to[i]);
      return cudaErrorInvalidValue;
    }
    (adds ? graph_connect : graph_disconnect)(from[i], to[i]);
  }
  return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count) {
  graph_check_edges(edges, count);
  return GRAPH_CALL(graph, change_edges(graph, from, to, count, true));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count) {
  graph_check_edges(edges, count);
  return GRAPH_CALL(graph, change_edges(graph, from, to, count, false));
}

/* Lists. Without room for one, a call gives its length; with room, as much of it as fits. */

static cudaError_t list(Node *const *all, Node **nodes, cudaGraphEdgeData *edges, size_t *count) {
  if (!count || (edges && !nodes)) return cudaErrorInvalidValue;
  for (size_t i = 0; nodes && i < *count; i++) {
    nodes[i] = i < arrlenu(all) ? all[i] : NULL;
    if (edges) edges[i] = (cudaGraphEdgeData){0};
  }
  *count = nodes ? MIN(*count, arrlenu(all)) : arrlenu(all);
  return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return GRAPH_CALL(graph, list(graph->nodes, nodes, NULL, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edges, size_t *count) {
  return NODE_CALL(node, list(node->before, nodes, edges, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edges, size_t *count) {
  return NODE_CALL(node, list(node->after, nodes, edges, count));
}

static cudaError_t list_roots(const Graph *graph, Node **nodes, size_t *count) {
  Node **roots = NULL;
  for (size_t i = 0; i < arrlenu(graph->nodes); i++)
    if (!arrlenu(graph->nodes[i]->before)) arrput(roots, graph->nodes[i]);
  cudaError_t status = list(roots, nodes, NULL, count);
  arrfree(roots);
  return status;
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return GRAPH_CALL(graph, list_roots(graph, nodes, count));
}

static cudaError_t list_edges(const Graph *graph, Node **from, Node **to, cudaGraphEdgeData *edges,
                              size_t *count) {
  if (!count || !from != !to) return cudaErrorInvalidValue;
  Node **starts = NULL, **ends = NULL;
  for (size_t i = 0; i < arrlenu(graph->nodes); i++)
    for (size_t n = 0; n < arrlenu(graph->nodes[i]->before); n++) {
      arrput(starts, graph->nodes[i]->before[n]);
      arrput(ends, graph->nodes[i]);
    }
  list(starts, from, NULL, &(size_t){*count});
  cudaError_t status = list(ends, to, edges, count);
  arrfree(starts);
  arrfree(ends);
  return status;
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count) {
  return GRAPH_CALL(graph, list_edges(graph, from, to, edges, count));
}

/* Drawing. The flags ask for more about each node, which is left out. */

static void draw_node(FILE *file, const Node *node) {
  static const char *const kinds[] = {"kernel", "copy",   "fill", "host", "graph",    "empty",
                                      "wait",   "record", "",     "",     "allocate", "free"};
  bool is_kernel = node_type(node) == cudaGraphNodeTypeKernel;
  fprintf(file, "  n%lu [label=\"", node->id);
  for (const char *at = is_kernel ? node->content.task.kernel.info.name : kinds[node_type(node)];
       *at; at++)
    fprintf(file, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
  fputs("\"];\n", file);
  for (size_t i = 0; i < arrlenu(node->before); i++)
    fprintf(file, "  n%lu -> n%lu;\n", node->before[i]->id, node->id);
}

static cudaError_t draw(const Graph *graph, const char *path) {
  if (!path) return cudaErrorInvalidValue;
  Output output;
  Error error = {0};
  if (output_open(&output, path, FILE_UNGUARDED, &error)) {
    fputs("digraph {\n", output.stream);
    for (size_t i = 0; i < arrlenu(graph->nodes); i++) draw_node(output.stream, graph->nodes[i]);
    fputs("}\n", output.stream);
    output_commit(&output, &error);
  }
  cudaError_t status = error.message ? cudaErrorOperatingSystem : cudaSuccess;
  error_clear(&error);
  return status;
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
  (void)flags;
  return GRAPH_CALL(graph, draw(graph, path));
}
