/* The captures that are under way, and what they forbid meanwhile. */
#pragma once

#include <sys/types.h>

#include "sw/runtime/graph.h"

typedef struct {
  Graph *graph;
  bool owns_graph;
  unsigned long long id;
  cudaStreamCaptureMode mode;
  pid_t thread;
  cudaStream_t *streams; /* stb_ds array; it began in the first */
  bool has_blocking_stream, is_spoiled;
} Capture;

/* With no graph, it makes one. Ending it frees neither that nor the streams' state. */
Capture *capture_begin(Graph *graph, cudaStreamCaptureMode mode);
void capture_end(Capture *capture);
Capture *capture_numbered(unsigned long long id); /* NULL once it has ended */

/* Marks it as invalid, and returns `status`. */
cudaError_t capture_spoil(Capture *capture, cudaError_t status);

/* Each gives an error if a capture forbids this now, and spoils that capture. */
cudaError_t captures_allow_legacy_stream(void);
cudaError_t captures_allow_device_wait(void);
cudaError_t captures_allow_unsafe_call(void); /* such as cudaMalloc, which no graph would repeat */

bool captures_block_legacy_stream(void);
bool captures_fill(const Graph *graph);

extern _Thread_local cudaStreamCaptureMode thread_capture_mode;
