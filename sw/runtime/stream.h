/* Streams. Work in one follows all earlier work in it. Work in the legacy stream also follows, and
 * is followed by, that of every stream which was not made with cudaStreamNonBlocking. While a
 * stream is captured, its tasks become nodes of a graph instead. */
#pragma once

#include "sw/runtime/capture.h"
#include "sw/runtime/runtime.h"
#include "sw/runtime/work.h"

typedef struct CUstream_st {
  unsigned flags;
  Route route;
  Work *last;
  bool is_unjoined; /* the legacy stream has yet to follow its last work */
  Capture *capture;
  Node **tips; /* stb_ds array: what the next captured node depends on */
} Stream;

/* Set during a call for which stream 0 is the thread's own. */
extern _Thread_local bool has_own_default_stream;

/* Stream 0, as named by a copy that has no stream among its arguments. */
extern Stream synchronous_stream;
#define SYNCHRONOUS_STREAM (&synchronous_stream)

/* As DEVICE_CALL, for work that needs a stream. */
#define STREAM_CALL(stream, work) \
  DEVICE_CALL(stream_is_valid(stream) ? (cudaError_t)(work) : cudaErrorInvalidResourceHandle)

bool stream_is_valid(cudaStream_t handle);
Stream *stream_of(cudaStream_t handle);
bool stream_is_legacy(cudaStream_t handle);

/* Some work of the stream that is not done, or NULL. */
Work *stream_backlog(const Stream *stream);

/* Gives the error that a capture makes of any work in it. */
cudaError_t stream_allows_work(Stream *stream);

/* Each takes over the task or the content, even if it fails. The second is not for a stream that is
 * captured, and the third only for one. */
cudaError_t stream_add(Stream *stream, Task task);
cudaError_t stream_add_and_wait(Stream *stream, Task task);
cudaError_t stream_capture(Stream *stream, NodeContent content);

/* stream_add in two halves, for work that has more to follow, or several parts. The first makes
 * work that follows the stream's. The second makes `last` the stream's last, and releases it. */
Work *stream_open(Stream *stream, Task task);
void stream_close(Stream *stream, Work *last);

/* Draws a stream into a capture; and ends a capture in all its streams. */
void stream_join(Stream *stream, Capture *capture);
void streams_leave(Capture *capture);

/* Destroys them all. No work may be pending. */
void streams_reset(void);
