#include "sw/runtime/stream.h"

#include <pthread.h>

#include "sw/runtime/pool.h"
#include "sw/runtime/turns.h"

_Thread_local bool has_own_default_stream;
Stream synchronous_stream;

static Stream legacy;
static Stream **unjoined; /* stb_ds array */
static Work *orphans;     /* a mark after all unjoined work of streams that are gone */
static uint32_t stream_count;

/* A thread's own stream goes with the thread, or with a reset. */
static pthread_key_t own_key;
static unsigned resets;
static _Thread_local unsigned own_resets;

static Stream *create(unsigned flags, int priority) {
  Stream *stream = handle_create(HANDLE_STREAM, sizeof *stream);
  *stream = (Stream){flags, .route = {++stream_count, priority_clamp(priority)}};
  return stream;
}

static bool is_blocking(const Stream *stream) { return !(stream->flags & cudaStreamNonBlocking); }

void stream_join(Stream *stream, Capture *capture) {
  stream->capture = capture;
  capture->has_blocking_stream |= is_blocking(stream);
  arrput(capture->streams, stream);
}

void streams_leave(Capture *capture) {
  for (size_t i = 0; i < arrlenu(capture->streams); i++) {
    capture->streams[i]->capture = NULL;
    arrfree(capture->streams[i]->tips);
  }
  capture_end(capture);
}

/* A capture cannot be ended without the stream in which it began. */
static void clear(void *handle) {
  Stream *stream = handle;
  Capture *capture = stream->capture;
  if (capture && capture->streams[0] == stream) {
    Graph *graph = capture->owns_graph ? capture->graph : NULL;
    streams_leave(capture);
    if (graph) graph_destroy(graph);
  }
  for (size_t i = 0; stream->capture && i < arrlenu(capture->streams); i++)
    if (capture->streams[i] == stream) arrdel(capture->streams, i);
  arrfree(stream->tips);
  work_keep(&stream->last, NULL);
}

static void destroy(Stream *stream) {
  for (size_t i = 0; stream->is_unjoined && i < arrlenu(unjoined); i++)
    if (unjoined[i] == stream) arrdelswap(unjoined, i);
  if (stream->is_unjoined && work_is_pending(stream->last)) {
    Work *mark = work_create((Task){0}, stream->route, NULL);
    work_follow(mark, orphans);
    work_follow(mark, stream->last);
    work_submit(mark);
    work_release(orphans);
    orphans = mark;
  }
  clear(stream);
  handle_destroy(HANDLE_STREAM, stream);
}

void streams_reset(void) {
  handles_reset(HANDLE_STREAM, clear);
  arrfree(unjoined);
  resets++;
}

static void end_own_stream(void *stream) {
  runtime_lock();
  if (own_resets == resets) destroy(stream);
  runtime_unlock();
}

static Stream *own_stream(void) {
  static bool has_key;
  if (!has_key) has_key = pthread_key_create(&own_key, end_own_stream) == 0;
  Stream *stream = own_resets == resets ? pthread_getspecific(own_key) : NULL;
  if (!stream) pthread_setspecific(own_key, stream = create(cudaStreamDefault, LEAST_PRIORITY));
  own_resets = resets;
  return stream;
}

static bool is_zero(cudaStream_t handle) { return !handle || handle == SYNCHRONOUS_STREAM; }

bool stream_is_legacy(cudaStream_t handle) {
  return handle == cudaStreamLegacy || (is_zero(handle) && !has_own_default_stream);
}

static bool is_default(cudaStream_t handle) {
  return is_zero(handle) || handle == cudaStreamLegacy || handle == cudaStreamPerThread;
}

bool stream_is_valid(cudaStream_t handle) {
  return is_default(handle) || handle_is(HANDLE_STREAM, handle);
}

Stream *stream_of(cudaStream_t handle) {
  return stream_is_legacy(handle) ? &legacy : is_default(handle) ? own_stream() : handle;
}

Work *stream_backlog(const Stream *stream) {
  Work *work = stream->last;
  if (stream == &legacy && !work_is_pending(work)) work = orphans;
  for (size_t i = 0; stream == &legacy && !work_is_pending(work) && i < arrlenu(unjoined); i++)
    work = unjoined[i]->last;
  return work_is_pending(work) ? work : NULL;
}

/* Adding work. */

cudaError_t stream_allows_work(Stream *stream) {
  if (stream == &legacy) return captures_allow_legacy_stream();
  return stream->capture && stream->capture->is_spoiled ? cudaErrorStreamCaptureInvalidated
                                                        : cudaSuccess;
}

static Work *follow_stream(Stream *stream, Task task) {
  Work *work = work_create(task, stream->route, NULL);
  work_follow(work, stream->last);
  if (stream != &legacy) {
    if (is_blocking(stream)) work_follow(work, legacy.last);
    return work;
  }
  work_follow(work, orphans);
  for (size_t i = 0; i < arrlenu(unjoined); i++) work_follow(work, unjoined[i]->last);
  return work;
}

Work *stream_open(Stream *stream, Task task) {
  Work *work = follow_stream(stream, task);
  while (stream == &legacy && arrlenu(unjoined)) arrpop(unjoined)->is_unjoined = false;
  if (stream == &legacy) work_keep(&orphans, NULL);
  return work;
}

void stream_close(Stream *stream, Work *last) {
  work_release(stream->last);
  stream->last = last;
  if (stream != &legacy && is_blocking(stream) && !stream->is_unjoined) {
    stream->is_unjoined = true;
    arrput(unjoined, stream);
  }
  if (!last->is_done) turn_note_work();
}

cudaError_t stream_capture(Stream *stream, NodeContent content) {
  Node *node = graph_add(stream->capture->graph, content, stream->tips, arrlenu(stream->tips));
  arrsetlen(stream->tips, 1);
  stream->tips[0] = node;
  return cudaSuccess;
}

static cudaError_t add(Stream *stream, Task task, Work **kept) {
  cudaError_t status = stream_allows_work(stream);
  if (status) return free(task.bytes), status;
  if (stream->capture) {
    if (task.kind == TASK_KERNEL && !task.kernel.has_priority)
      task.kernel.priority = stream->route.priority;
    return stream_capture(stream, content_of_task(task));
  }
  Work *work = stream_open(stream, task);
  if (kept) work_keep(kept, work);
  work_submit(work);
  stream_close(stream, work);
  return cudaSuccess;
}

cudaError_t stream_add(Stream *stream, Task task) { return add(stream, task, NULL); }

cudaError_t stream_add_and_wait(Stream *stream, Task task) {
  Work *work = NULL;
  cudaError_t status = add(stream, task, &work);
  if (!status) status = turn_wait(work);
  work_release(work);
  return status;
}

/* The calls. */

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  return DEVICE_CALL(flags <= cudaStreamNonBlocking ? ANSWER(stream, create(flags, priority))
                                                    : cudaErrorInvalidValue);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return DEVICE_CALL(handle_is(HANDLE_STREAM, stream) ? (destroy(stream), cudaSuccess)
                                                      : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = LEAST_PRIORITY;
  if (greatest) *greatest = GREATEST_PRIORITY;
  return DEVICE_CALL(cudaSuccess);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return STREAM_CALL(stream, ANSWER(flags, stream_of(stream)->flags));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return STREAM_CALL(stream, ANSWER(priority, stream_of(stream)->route.priority));
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  return STREAM_CALL(stream, ANSWER(id, stream_of(stream)->route.stream));
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  return STREAM_CALL(stream, ANSWER(device, 0));
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue *value) {
  if (id != cudaStreamAttributeAccessPolicyWindow)
    runtime_unsupported(xasprintf("the stream attribute numbered %d", (int)id));
  return STREAM_CALL(
      stream, valid_if(value && value->accessPolicyWindow.missProp < cudaAccessPropertyPersisting));
}

static cudaError_t allows_wait(Stream *stream) {
  return stream->capture ? capture_spoil(stream->capture, cudaErrorStreamCaptureUnsupported)
                         : stream_allows_work(stream);
}

static cudaError_t synchronize(Stream *stream) {
  cudaError_t status = allows_wait(stream);
  if (status || stream != &legacy) return status ? status : turn_wait(stream->last);
  Work *mark = follow_stream(stream, (Task){0});
  work_submit(mark);
  status = turn_wait(mark);
  work_release(mark);
  return status;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return STREAM_CALL(stream, pools_after_wait(synchronize(stream_of(stream))));
}

static cudaError_t query(Stream *stream) {
  cudaError_t status = allows_wait(stream);
  return status ? status : turn_poll(stream_backlog(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return STREAM_CALL(stream, query(stream_of(stream)));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  Task task = {TASK_HOST, .host = {function, .data = data}};
  return STREAM_CALL(stream,
                     function ? stream_add(stream_of(stream), task) : cudaErrorInvalidValue);
}

/* It may be added after a fault, and is then told of that. */
static cudaError_t add_callback(cudaStream_t handle, Task task, unsigned flags) {
  if (!runtime_is_usable() && runtime_obstacle() == cudaErrorNotPermitted)
    return runtime_obstacle();
  if (!stream_is_valid(handle)) return cudaErrorInvalidResourceHandle;
  if (!task.host.callback || flags) return cudaErrorInvalidValue;
  Stream *stream = stream_of(handle);
  if (stream->capture) return capture_spoil(stream->capture, cudaErrorStreamCaptureUnsupported);
  if (!runtime.sticky) return stream_add(stream, task);
  stream_add_and_wait(stream, task); /* since no later call will */
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
  Task task = {TASK_HOST, .host = {NULL, callback, stream, data}};
  return QUERY_CALL(add_callback(stream, task, flags));
}
