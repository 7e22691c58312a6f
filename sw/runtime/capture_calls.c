/* Beginning and ending a capture, and asking about one. */
#include <unistd.h>

#include "sw/runtime/stream.h"

static cudaError_t set_tips(Stream *stream, Node *const *nodes, size_t count, bool replaces) {
  if (!graph_has_all(stream->capture->graph, nodes, count)) return cudaErrorInvalidValue;
  Node **tips = NULL; /* `nodes` may be the old array */
  for (size_t i = 0; i < count; i++) nodes[i]->count = 0;
  for (size_t i = 0; !replaces && i < arrlenu(stream->tips); i++) {
    arrput(tips, stream->tips[i]);
    stream->tips[i]->count = 1;
  }
  for (size_t i = 0; i < count; i++)
    if (!nodes[i]->count) arrput(tips, nodes[i]);
  arrfree(stream->tips);
  stream->tips = tips;
  return cudaSuccess;
}

static cudaError_t begin(cudaStream_t handle, Graph *graph, Node *const *before, size_t count,
                         cudaStreamCaptureMode mode) {
  if (mode > cudaStreamCaptureModeRelaxed) return cudaErrorInvalidValue;
  if (stream_is_legacy(handle)) return cudaErrorStreamCaptureUnsupported;
  Stream *stream = stream_of(handle);
  if (stream->capture) return cudaErrorIllegalState;
  stream_join(stream, capture_begin(graph, mode));
  return set_tips(stream, before, count, true);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return STREAM_CALL(stream, begin(stream, NULL, NULL, 0, mode));
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *before,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  graph_check_edges(edges, count);
  return STREAM_CALL(stream,
                     graph_is(graph) && !graph->is_owned && graph_has_all(graph, before, count)
                         ? begin(stream, graph, before, count, mode)
                         : cudaErrorInvalidValue);
}

/* Whether the first stream comes after all that the others have captured. */
static bool is_joined(const Capture *capture) {
  Node **nodes = capture->graph->nodes, **open = NULL;
  for (size_t i = 0; i < arrlenu(nodes); i++) nodes[i]->count = 0;
  for (size_t i = 0; i < arrlenu(capture->streams[0]->tips); i++)
    arrput(open, capture->streams[0]->tips[i]);
  while (arrlenu(open)) {
    Node *node = arrpop(open);
    if (node->count++) continue;
    for (size_t i = 0; i < arrlenu(node->before); i++) arrput(open, node->before[i]);
  }
  arrfree(open);
  for (size_t s = 1; s < arrlenu(capture->streams); s++)
    for (size_t i = 0; i < arrlenu(capture->streams[s]->tips); i++)
      if (!capture->streams[s]->tips[i]->count) return false;
  return true;
}

static cudaError_t end(Stream *stream, cudaGraph_t *result) {
  Capture *capture = stream->capture;
  if (result) *result = NULL;
  if (!capture) return cudaErrorIllegalState;
  if (!result && capture->owns_graph) return cudaErrorInvalidValue;
  if (capture->streams[0] != stream) return capture_spoil(capture, cudaErrorStreamCaptureUnmatched);
  if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != gettid())
    return capture_spoil(capture, cudaErrorStreamCaptureWrongThread);
  cudaError_t status = capture->is_spoiled  ? cudaErrorStreamCaptureInvalidated
                       : is_joined(capture) ? cudaSuccess
                                            : cudaErrorStreamCaptureUnjoined;
  Graph *graph = capture->graph;
  bool owns_graph = capture->owns_graph;
  streams_leave(capture);
  if (status && owns_graph) graph_destroy(graph);
  if (!status && result) *result = graph;
  return status;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return STREAM_CALL(stream, end(stream_of(stream), graph));
}

static cudaError_t describe(cudaStream_t handle, cudaStreamCaptureStatus *status,
                            unsigned long long *id, cudaGraph_t *graph,
                            const cudaGraphNode_t **tips, const cudaGraphEdgeData **edges,
                            size_t *count) {
  static cudaGraphEdgeData *plain; /* stb_ds array */
  if (!status) return cudaErrorInvalidValue;
  if (stream_is_legacy(handle) && captures_block_legacy_stream())
    return cudaErrorStreamCaptureImplicit;
  const Stream *stream = stream_of(handle);
  const Capture *capture = stream->capture;
  *status = !capture              ? cudaStreamCaptureStatusNone
            : capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                  : cudaStreamCaptureStatusActive;
  if (*status != cudaStreamCaptureStatusActive) return cudaSuccess;
  while (arrlenu(plain) < arrlenu(stream->tips)) arrput(plain, (cudaGraphEdgeData){0});
  if (id) *id = capture->id;
  if (graph) *graph = capture->graph;
  if (tips) *tips = stream->tips;
  if (edges) *edges = plain;
  if (count) *count = arrlenu(stream->tips);
  return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **tips, const cudaGraphEdgeData **edges,
                                     size_t *count) {
  return STREAM_CALL(stream, describe(stream, status, id, graph, tips, edges, count));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL, NULL);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *nodes,
                                                const cudaGraphEdgeData *edges, size_t count,
                                                unsigned flags) {
  graph_check_edges(edges, count);
  return STREAM_CALL(stream, !stream_of(stream)->capture ? cudaErrorIllegalState
                             : flags > cudaStreamSetCaptureDependencies
                                 ? cudaErrorInvalidValue
                                 : set_tips(stream_of(stream), nodes, count, flags));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  if (!mode || *mode > cudaStreamCaptureModeRelaxed) return QUERY_CALL(cudaErrorInvalidValue);
  cudaStreamCaptureMode old = thread_capture_mode;
  thread_capture_mode = *mode;
  *mode = old;
  return cudaSuccess;
}
