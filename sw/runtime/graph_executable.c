/* Executable graphs: a sorted copy of a graph, whose nodes become work at each launch. */
#include "sw/runtime/event.h"
#include "sw/runtime/graph_content.h"
#include "sw/runtime/graph_match.h"
#include "sw/runtime/pool.h"

typedef struct CUgraphExec_st {
  Graph *graph;
  unsigned long long flags;
  Work *last; /* the end of its latest launch */
} Executable;

#define EXECUTABLE_CALL(executable, work) \
  DEVICE_CALL(handle_is(HANDLE_EXECUTABLE, executable) ? (work) : cudaErrorInvalidValue)

/* A node may have been made cooperative after its launch was checked. */
static cudaError_t check_node(Node *node) {
  if (node->content.task.kind != TASK_KERNEL || !node->content.task.kernel.is_cooperative)
    return cudaSuccess;
  NodeContent again;
  cudaGraphNodeParams params = *content_params(&node->content);
  cudaError_t status = content_remake(&again, node, &params);
  if (!status) content_free(&again);
  return status;
}

static cudaError_t instantiate(cudaGraphExec_t *result, Graph *graph, unsigned long long flags) {
  enum { KNOWN = 2 * cudaGraphInstantiateFlagUseNodePriority - 1 };
  if (!result || !graph_is(graph) || flags > KNOWN) return cudaErrorInvalidValue;
  if (flags & cudaGraphInstantiateFlagDeviceLaunch)
    runtime_unsupported("a graph that is launched from the device");
  cudaError_t status = cudaSuccess;
  for (size_t i = 0; !status && i < arrlenu(graph->nodes); i++)
    status = check_node(graph->nodes[i]);
  if (status) return status;
  Graph *own = graph_clone(graph);
  if (!graph_sort(own)) return graph_destroy(own), cudaErrorInvalidValue;
  *result = handle_create(HANDLE_EXECUTABLE, sizeof **result);
  **result = (Executable){own, .flags = flags};
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return DEVICE_CALL(flags & cudaGraphInstantiateFlagUpload
                         ? cudaErrorInvalidValue
                         : instantiate(executable, graph, flags));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params) {
  if (!params) return DEVICE_CALL(cudaErrorInvalidValue);
  cudaError_t status = DEVICE_CALL(instantiate(executable, graph, params->flags));
  params->errNode_out = NULL;
  params->result_out = status ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
  return status;
}

static cudaError_t destroy(Executable *executable) {
  graph_destroy(executable->graph);
  work_release(executable->last);
  return handle_destroy(HANDLE_EXECUTABLE, executable);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return EXECUTABLE_CALL(executable, destroy(executable));
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags) {
  enum {
    KEPT = cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority
  };
  return EXECUTABLE_CALL(executable, ANSWER(flags, executable->flags & KEPT));
}

/* Launching. */

static bool allocates(const Graph *graph, const void *pointer) {
  for (size_t i = 0; i < arrlenu(graph->nodes); i++)
    if (node_type(graph->nodes[i]) == cudaGraphNodeTypeMemAlloc &&
        graph->nodes[i]->content.params.alloc.dptr == pointer)
      return true;
  return false;
}

static bool can_run(const Graph *graph, unsigned long long flags) {
  for (size_t i = 0; i < arrlenu(graph->nodes); i++) {
    const cudaGraphNodeParams *params = &graph->nodes[i]->content.params;
    bool can = true;
    switch (params->type) {
      case cudaGraphNodeTypeGraph: can = can_run(params->graph.graph, flags); break;
      case cudaGraphNodeTypeWaitEvent:
      case cudaGraphNodeTypeEventRecord: can = event_is(params->eventRecord.event); break;
      case cudaGraphNodeTypeMemAlloc:
        can =
            !lease_is_live(params->alloc.dptr) || flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
        break;
      case cudaGraphNodeTypeMemFree:
        can = lease_is_live(params->free.dptr) || allocates(graph, params->free.dptr);
        break;
      default: break;
    }
    if (!can) return false;
  }
  return true;
}

static Task task_of(Node *node, unsigned long long flags) {
  const cudaGraphNodeParams *params = &node->content.params;
  if (node->is_disabled) return (Task){0};
  if (params->type == cudaGraphNodeTypeMemAlloc) lease_begin(params->alloc.dptr);
  if (params->type == cudaGraphNodeTypeMemFree && lease_end(params->free.dptr))
    return lease_free_task(params->free.dptr, NO_STREAM);
  content_refresh(&node->content);
  Task task = task_clone(&node->content.task);
  if (task.kind == TASK_KERNEL)
    task.kernel.has_priority = flags & cudaGraphInstantiateFlagUseNodePriority;
  return task;
}

/* Returns a mark after it all, which the caller releases. */
static Work *unfold(const Graph *graph, Work *start, Route route, unsigned long long flags) {
  Node **nodes = graph->nodes;
  for (size_t i = 0; i < arrlenu(nodes); i++) {
    const cudaGraphNodeParams *params = &nodes[i]->content.params;
    Work *work = nodes[i]->work = work_create(task_of(nodes[i], flags), route, NULL);
    if (!arrlenu(nodes[i]->before)) work_follow(work, start);
    for (size_t n = 0; n < arrlenu(nodes[i]->before); n++)
      work_follow(work, nodes[i]->before[n]->work);
    if (params->type == cudaGraphNodeTypeWaitEvent)
      work_follow(work, event_mark(params->eventWait.event));
    if (params->type == cudaGraphNodeTypeEventRecord)
      event_set_mark(params->eventRecord.event, work);
    work_submit(work);
    if (params->type != cudaGraphNodeTypeGraph) continue;
    nodes[i]->work = unfold(params->graph.graph, work, route, flags);
    work_release(work);
  }
  Work *end = work_create((Task){0}, route, NULL);
  work_follow(end, start);
  for (size_t i = 0; i < arrlenu(nodes); i++) {
    if (!arrlenu(nodes[i]->after)) work_follow(end, nodes[i]->work);
    work_release(nodes[i]->work);
  }
  work_submit(end);
  return end;
}

static cudaError_t allows_graph(Stream *stream) {
  return stream->capture ? capture_spoil(stream->capture, cudaErrorStreamCaptureUnsupported)
                         : stream_allows_work(stream);
}

static cudaError_t launch(Executable *executable, Stream *stream) {
  if (!handle_is(HANDLE_EXECUTABLE, executable) || !can_run(executable->graph, executable->flags))
    return cudaErrorInvalidValue;
  cudaError_t status = allows_graph(stream);
  if (status) return status;
  Work *start = stream_open(stream, (Task){0});
  work_follow(start, executable->last);
  work_submit(start);
  Work *end = unfold(executable->graph, start, stream->route, executable->flags);
  work_release(start);
  work_keep(&executable->last, end);
  stream_close(stream, end);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return STREAM_CALL(stream, launch(executable, stream_of(stream)));
}

/* The graph is already where it will run. */
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return STREAM_CALL(stream, handle_is(HANDLE_EXECUTABLE, executable)
                                 ? allows_graph(stream_of(stream))
                                 : cudaErrorInvalidValue);
}

/* Updating. */

static Node *own_node(Graph *graph, const Node *original) {
  Node *own = node_is(original) ? graph_clone_of(graph, original) : NULL;
  for (size_t i = 0; !own && i < arrlenu(graph->nodes); i++)
    if (node_type(graph->nodes[i]) == cudaGraphNodeTypeGraph)
      own = own_node(graph->nodes[i]->content.params.graph.graph, original);
  return own;
}

static cudaError_t set_params(Executable *executable, const Node *original,
                              cudaGraphNodeParams *params) {
  Node *node = own_node(executable->graph, original);
  NodeContent content;
  cudaError_t status = node ? content_remake(&content, node, params) : cudaErrorInvalidValue;
  if (status) return status;
  cudaGraphExecUpdateResultInfo why;
  bool may = content_may_become(&node->content, &content, executable->flags, &why);
  if (may) content_become(&node->content, &content);
  content_free(&content);
  return valid_if(may);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams *params) {
  return EXECUTABLE_CALL(executable, set_params(executable, node, params));
}

static bool *disabling_of(Executable *executable, const Node *original) {
  Node *node = own_node(executable->graph, original);
  return node && node_type(node) <= cudaGraphNodeTypeMemset ? &node->is_disabled : NULL;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return EXECUTABLE_CALL(executable, ANSWER(disabling_of(executable, node), !is_enabled));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned *is_enabled) {
  return EXECUTABLE_CALL(executable, disabling_of(executable, node)
                                         ? ANSWER(is_enabled, !*disabling_of(executable, node))
                                         : cudaErrorInvalidValue);
}

static cudaError_t update(Executable *executable, Graph *graph,
                          cudaGraphExecUpdateResultInfo *why) {
  if (!why) return cudaErrorInvalidValue;
  *why = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
  if (!handle_is(HANDLE_EXECUTABLE, executable) || !graph_is(graph)) return cudaErrorInvalidValue;
  if (!graph_may_become(executable->graph, graph, executable->flags, why))
    return cudaErrorGraphExecUpdateFailure;
  graph_become(executable->graph);
  *why = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateSuccess};
  return cudaSuccess;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *why) {
  return DEVICE_CALL(update(executable, graph, why));
}
