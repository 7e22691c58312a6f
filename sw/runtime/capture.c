#include "sw/runtime/capture.h"

#include <unistd.h>

_Thread_local cudaStreamCaptureMode thread_capture_mode;

static Capture **captures; /* stb_ds array */

Capture *capture_begin(Graph *graph, cudaStreamCaptureMode mode) {
  static unsigned long long ids;
  Capture *capture = xmalloc(sizeof *capture);
  *capture = (Capture){graph ? graph : graph_create(), !graph, ++ids, mode, .thread = gettid()};
  capture->graph->is_owned = true;
  arrput(captures, capture);
  return capture;
}

void capture_end(Capture *capture) {
  for (size_t i = 0; i < arrlenu(captures); i++)
    if (captures[i] == capture) arrdelswap(captures, i);
  capture->graph->is_owned = false;
  arrfree(capture->streams);
  free(capture);
}

Capture *capture_numbered(unsigned long long id) {
  for (size_t i = 0; i < arrlenu(captures); i++)
    if (captures[i]->id == id) return captures[i];
  return NULL;
}

cudaError_t capture_spoil(Capture *capture, cudaError_t status) {
  capture->is_spoiled = true;
  return status;
}

static cudaError_t spoil_if(bool (*objects)(const Capture *), cudaError_t error) {
  cudaError_t status = cudaSuccess;
  for (size_t i = 0; i < arrlenu(captures); i++)
    if (objects(captures[i])) status = capture_spoil(captures[i], error);
  return status;
}

static bool has_blocking_stream(const Capture *capture) { return capture->has_blocking_stream; }
static bool is_any(const Capture *capture) { return capture; }

static bool binds_this_thread(const Capture *capture) {
  if (thread_capture_mode == cudaStreamCaptureModeRelaxed) return false;
  if (capture->thread == gettid()) return capture->mode != cudaStreamCaptureModeRelaxed;
  return capture->mode == cudaStreamCaptureModeGlobal &&
         thread_capture_mode == cudaStreamCaptureModeGlobal;
}

cudaError_t captures_allow_legacy_stream(void) {
  return spoil_if(has_blocking_stream, cudaErrorStreamCaptureImplicit);
}

cudaError_t captures_allow_device_wait(void) {
  return spoil_if(is_any, cudaErrorStreamCaptureUnsupported);
}

cudaError_t captures_allow_unsafe_call(void) {
  return spoil_if(binds_this_thread, cudaErrorStreamCaptureUnsupported);
}

bool captures_block_legacy_stream(void) {
  for (size_t i = 0; i < arrlenu(captures); i++)
    if (has_blocking_stream(captures[i])) return true;
  return false;
}

bool captures_fill(const Graph *graph) {
  for (size_t i = 0; i < arrlenu(captures); i++)
    if (captures[i]->graph == graph) return true;
  return false;
}
