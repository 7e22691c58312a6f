/* Streams, events and host callbacks. All work is done by the time that its call returns, so no
 * stream ever has to be waited for. */
#include "sw/runtime/runtime.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -1 };

struct CUstream_st {
  unsigned flags;
  int priority;
};

struct CUevent_st {
  bool is_timed, is_recorded;
  double milliseconds; /* simulated */
};

static bool is_default(cudaStream_t stream) {
  return !stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

bool stream_is_valid(cudaStream_t stream) {
  return is_default(stream) || handle_is(HANDLE_STREAM, stream);
}

static cudaError_t create_stream(cudaStream_t *stream, unsigned flags, int priority) {
  if (!stream || flags > cudaStreamNonBlocking) return cudaErrorInvalidValue;
  *stream = handle_create(HANDLE_STREAM, sizeof **stream);
  **stream = (struct CUstream_st){flags, MAX(GREATEST_PRIORITY, MIN(priority, LEAST_PRIORITY))};
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  return DEVICE_CALL(create_stream(stream, flags, priority));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return DEVICE_CALL(handle_destroy(HANDLE_STREAM, stream));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = LEAST_PRIORITY;
  if (greatest) *greatest = GREATEST_PRIORITY;
  return DEVICE_CALL(cudaSuccess);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return STREAM_CALL(stream, ANSWER(flags, is_default(stream) ? 0 : stream->flags));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return STREAM_CALL(stream, ANSWER(priority, is_default(stream) ? 0 : stream->priority));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return STREAM_CALL(stream, ANSWER(status, cudaStreamCaptureStatusNone));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return STREAM_CALL(stream, cudaSuccess); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

/* Callbacks run outside the lock, since they may wait for another thread that makes calls. */
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  cudaError_t status = STREAM_CALL(stream, valid_if(function));
  if (status != cudaSuccess) return status;
  is_in_callback = true;
  function(data);
  is_in_callback = false;
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
  cudaError_t status = QUERY_CALL(stream_is_valid(stream) ? valid_if(callback && !flags)
                                                          : cudaErrorInvalidResourceHandle);
  if (status != cudaSuccess) return status;
  status = cudaStreamSynchronize(stream);
  if (status == cudaErrorNotPermitted) return status;
  is_in_callback = true;
  callback(stream, status, data);
  is_in_callback = false;
  return cudaSuccess;
}

static cudaError_t create_event(cudaEvent_t *event, unsigned flags) {
  enum { KNOWN = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess };
  if (!event || flags > KNOWN) return cudaErrorInvalidValue;
  if (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming))
    return cudaErrorInvalidValue;
  *event = handle_create(HANDLE_EVENT, sizeof **event);
  (*event)->is_timed = !(flags & cudaEventDisableTiming);
  return cudaSuccess;
}

static cudaError_t check_event(cudaEvent_t event) {
  return handle_is(HANDLE_EVENT, event) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static cudaError_t record_event(cudaEvent_t event) {
  if (check_event(event)) return cudaErrorInvalidResourceHandle;
  event->is_recorded = true;
  event->milliseconds = runtime.session->milliseconds;
  return cudaSuccess;
}

static bool has_time(cudaEvent_t event) {
  return handle_is(HANDLE_EVENT, event) && event->is_timed && event->is_recorded;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return DEVICE_CALL(create_event(event, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return DEVICE_CALL(handle_destroy(HANDLE_EVENT, event));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return STREAM_CALL(stream, flags ? cudaErrorInvalidValue : record_event(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return DEVICE_CALL(check_event(event)); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return STREAM_CALL(stream, flags ? cudaErrorInvalidValue : check_event(event));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (!milliseconds) return DEVICE_CALL(cudaErrorInvalidValue);
  return DEVICE_CALL(has_time(start) && has_time(end)
                         ? ANSWER(milliseconds, (float)(end->milliseconds - start->milliseconds))
                         : cudaErrorInvalidResourceHandle);
}
