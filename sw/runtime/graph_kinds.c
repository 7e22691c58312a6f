/* The calls for one kind of node each. They are forms of those that take any kind. */
#include "sw/runtime/copy.h"
#include "sw/runtime/graph_content.h"

#define PARAMS(Kind, ...) (&(cudaGraphNodeParams){cudaGraphNodeType##Kind, __VA_ARGS__})
#define ADD(params) cudaGraphAddNode(node, graph, before, NULL, count, params)

#define GET(Kind, result, field)                                          \
  DEVICE_CALL(node_is(node) && node_type(node) == cudaGraphNodeType##Kind \
                  ? ANSWER(result, content_params(&node->content)->field) \
                  : cudaErrorInvalidValue)

/* A kind whose parameters are a structure. */
#define STRUCTURE_KIND(Kind, Type, field)                                                          \
  cudaError_t cudaGraphAdd##Kind##Node(HEDDLE_NEW_NODE, const Type *params) {                      \
    return ADD(params ? PARAMS(Kind, .field = *params) : NULL);                                    \
  }                                                                                                \
  cudaError_t cudaGraph##Kind##NodeGetParams(cudaGraphNode_t node, __typeof__(Type) *params) {     \
    return GET(Kind, params, field);                                                               \
  }                                                                                                \
  cudaError_t cudaGraph##Kind##NodeSetParams(cudaGraphNode_t node, const Type *params) {           \
    return cudaGraphNodeSetParams(node, params ? PARAMS(Kind, .field = *params) : NULL);           \
  }                                                                                                \
  cudaError_t cudaGraphExec##Kind##NodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, \
                                                 const Type *params) {                             \
    return cudaGraphExecNodeSetParams(executable, node,                                            \
                                      params ? PARAMS(Kind, .field = *params) : NULL);             \
  }
STRUCTURE_KIND(Kernel, cudaKernelNodeParams, kernel)
STRUCTURE_KIND(Memcpy, cudaMemcpy3DParms, memcpy.copyParams)
STRUCTURE_KIND(Memset, cudaMemsetParams, memset)
STRUCTURE_KIND(Host, cudaHostNodeParams, host)

#define EVENT_KIND(Name, Kind)                                                                    \
  cudaError_t cudaGraphAdd##Name##Node(HEDDLE_NEW_NODE, cudaEvent_t event) {                      \
    return ADD(PARAMS(Kind, .eventRecord = {event}));                                             \
  }                                                                                               \
  cudaError_t cudaGraph##Name##NodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {           \
    return GET(Kind, event, eventRecord.event);                                                   \
  }                                                                                               \
  cudaError_t cudaGraph##Name##NodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {            \
    return cudaGraphNodeSetParams(node, PARAMS(Kind, .eventRecord = {event}));                    \
  }                                                                                               \
  cudaError_t cudaGraphExec##Name##NodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, \
                                                cudaEvent_t event) {                              \
    return cudaGraphExecNodeSetParams(executable, node, PARAMS(Kind, .eventRecord = {event}));    \
  }
EVENT_KIND(EventRecord, EventRecord)
EVENT_KIND(EventWait, WaitEvent)

/* Copies of a run of bytes. `check` sets `task`. */
#define UNWRAP(...) __VA_ARGS__
#define LINEAR_COPY(Suffix, parameters, check)                                                    \
  cudaError_t cudaGraphAddMemcpyNode##Suffix(HEDDLE_NEW_NODE, UNWRAP parameters) {                \
    return WITH_COPY(check, ADD(&params));                                                        \
  }                                                                                               \
  cudaError_t cudaGraphMemcpyNodeSetParams##Suffix(cudaGraphNode_t node, UNWRAP parameters) {     \
    return WITH_COPY(check, cudaGraphNodeSetParams(node, &params));                               \
  }                                                                                               \
  cudaError_t cudaGraphExecMemcpyNodeSetParams##Suffix(cudaGraphExec_t executable,                \
                                                       cudaGraphNode_t node, UNWRAP parameters) { \
    return WITH_COPY(check, cudaGraphExecNodeSetParams(executable, node, &params));               \
  }
#define WITH_COPY(check, call)                                      \
  __extension__({                                                   \
    Task task = {0};                                                \
    cudaError_t status = DEVICE_CALL(check);                        \
    cudaGraphNodeParams params = content_of_task(task).params;      \
    params.type = cudaGraphNodeTypeMemcpy; /* even with no bytes */ \
    status ? status : (call);                                       \
  })
LINEAR_COPY(1D, (void *to, const void *from, size_t bytes, cudaMemcpyKind kind),
            copy_linear(&task, to, from, bytes, kind))
LINEAR_COPY(ToSymbol,
            (const void *symbol, const void *from, size_t bytes, size_t offset,
             cudaMemcpyKind kind),
            copy_symbol(&task, symbol, offset, (void *)from, bytes, kind, true))
LINEAR_COPY(FromSymbol,
            (void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
            copy_symbol(&task, symbol, offset, to, bytes, kind, false))

cudaError_t cudaGraphAddEmptyNode(HEDDLE_NEW_NODE) { return ADD(PARAMS(Empty, .reserved2 = 0)); }

cudaError_t cudaGraphAddChildGraphNode(HEDDLE_NEW_NODE, cudaGraph_t child) {
  return ADD(PARAMS(Graph, .graph = {child, 0}));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
  return GET(Graph, child, graph.graph);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return cudaGraphExecNodeSetParams(executable, node, PARAMS(Graph, .graph = {child, 0}));
}

cudaError_t cudaGraphAddMemAllocNode(HEDDLE_NEW_NODE, cudaMemAllocNodeParams *params) {
  if (!params) return ADD(NULL);
  cudaGraphNodeParams all = {cudaGraphNodeTypeMemAlloc, .alloc = *params};
  cudaError_t status = ADD(&all);
  params->dptr = all.alloc.dptr;
  return status;
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params) {
  return GET(MemAlloc, params, alloc);
}

cudaError_t cudaGraphAddMemFreeNode(HEDDLE_NEW_NODE, void *pointer) {
  return ADD(PARAMS(MemFree, .free = {pointer}));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
  return GET(MemFree, (void **)pointer, free.dptr);
}
