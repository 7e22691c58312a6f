#include "sw/runtime/event.h"

#include "sw/runtime/pool.h"
#include "sw/runtime/turns.h"

typedef struct CUevent_st {
  bool is_timed;
  Work *mark;
  unsigned long long capture; /* the id of the one in which it was recorded, or 0 */
  Node **tips;                /* stb_ds array */
} Event;

#define EVENT_CALL(event, work) \
  DEVICE_CALL(event_is(event) ? (work) : cudaErrorInvalidResourceHandle)

Work *event_mark(cudaEvent_t event) { return event->mark; }

void event_set_mark(cudaEvent_t event, Work *mark) {
  work_keep(&event->mark, mark);
  event->capture = 0;
  arrfree(event->tips);
}

static void clear(void *event) { event_set_mark(event, NULL); }

void events_reset(void) { handles_reset(HANDLE_EVENT, clear); }

static cudaError_t create(cudaEvent_t *event, unsigned flags) {
  enum { KNOWN = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess };
  if (!event || flags > KNOWN) return cudaErrorInvalidValue;
  if (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming))
    return cudaErrorInvalidValue;
  *event = handle_create(HANDLE_EVENT, sizeof **event);
  (*event)->is_timed = !(flags & cudaEventDisableTiming);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return DEVICE_CALL(create(event, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return EVENT_CALL(event, (clear(event), handle_destroy(HANDLE_EVENT, event)));
}

/* With its flag, a record or a wait becomes a node of the graph, and not one of its edges. */
static cudaError_t capture_node(Stream *stream, cudaGraphNodeType type, Event *event) {
  if (!stream->capture) return cudaErrorIllegalState;
  return stream_capture(stream, (NodeContent){.params = {type, .eventRecord = {event}}});
}

static cudaError_t record(Event *event, Stream *stream, unsigned flags) {
  if (!event_is(event)) return cudaErrorInvalidResourceHandle;
  cudaError_t status =
      flags > cudaEventRecordExternal ? cudaErrorInvalidValue : stream_allows_work(stream);
  if (status) return status;
  if (flags) return capture_node(stream, cudaGraphNodeTypeEventRecord, event);
  if (stream->capture) {
    clear(event);
    event->capture = stream->capture->id;
    for (size_t i = 0; i < arrlenu(stream->tips); i++) arrput(event->tips, stream->tips[i]);
    return cudaSuccess;
  }
  Work *mark = stream_open(stream, (Task){0});
  event_set_mark(event, mark);
  work_submit(mark);
  stream_close(stream, mark);
  return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return STREAM_CALL(stream, record(event, stream_of(stream), flags));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}

static void add_tip(Stream *stream, Node *tip) {
  for (size_t i = 0; i < arrlenu(stream->tips); i++)
    if (stream->tips[i] == tip) return;
  arrput(stream->tips, tip);
}

static cudaError_t wait_in_capture(Stream *stream, const Event *event, bool is_legacy) {
  Capture *capture = capture_numbered(event->capture);
  if (!capture) return cudaErrorInvalidValue;
  if (is_legacy) return capture_spoil(capture, cudaErrorStreamCaptureImplicit);
  if (stream->capture && stream->capture != capture)
    return capture_spoil(capture, capture_spoil(stream->capture, cudaErrorStreamCaptureMerge));
  if (!stream->capture) stream_join(stream, capture);
  for (size_t i = 0; i < arrlenu(event->tips); i++) add_tip(stream, event->tips[i]);
  return cudaSuccess;
}

static cudaError_t make_wait(cudaStream_t handle, Event *event, unsigned flags) {
  Stream *stream = stream_of(handle);
  if (!event_is(event)) return cudaErrorInvalidResourceHandle;
  cudaError_t status =
      flags > cudaEventWaitExternal ? cudaErrorInvalidValue : stream_allows_work(stream);
  if (status) return status;
  if (flags) return capture_node(stream, cudaGraphNodeTypeWaitEvent, event);
  if (event->capture) return wait_in_capture(stream, event, stream_is_legacy(handle));
  if (stream->capture)
    return event->mark ? capture_spoil(stream->capture, cudaErrorStreamCaptureIsolation)
                       : cudaSuccess;
  Work *mark = stream_open(stream, (Task){0});
  work_follow(mark, event->mark);
  work_submit(mark);
  stream_close(stream, mark);
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return STREAM_CALL(stream, make_wait(stream, event, flags));
}

static cudaError_t refuse_captured(const Event *event) {
  Capture *capture = capture_numbered(event->capture);
  return capture ? capture_spoil(capture, cudaErrorCapturedEvent) : cudaErrorCapturedEvent;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return EVENT_CALL(
      event, event->capture ? refuse_captured(event) : pools_after_wait(turn_wait(event->mark)));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return EVENT_CALL(event, event->capture ? refuse_captured(event) : turn_poll(event->mark));
}

static cudaError_t measure(float *milliseconds, Event *start, Event *end) {
  if (!milliseconds) return cudaErrorInvalidValue;
  if (!event_is(start) || !event_is(end)) return cudaErrorInvalidResourceHandle;
  if (start->capture || end->capture) return refuse_captured(start->capture ? start : end);
  if (!start->is_timed || !end->is_timed || !start->mark || !end->mark)
    return cudaErrorInvalidResourceHandle;
  if (!start->mark->is_done) return turn_poll(start->mark);
  if (!end->mark->is_done) return turn_poll(end->mark);
  double cycles = (double)end->mark->passage.ready - (double)start->mark->passage.ready;
  *milliseconds = (float)(cycles / runtime.session->options.config.gpu_clock_mhz / 1e3);
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return DEVICE_CALL(measure(milliseconds, start, end));
}
