/* The way into a call and out of it, the errors that it leaves, and the process's end. */
#include "sw/runtime/runtime.h"

#include <pthread.h>
#include <unistd.h>

#include "sw/runtime/turns.h"

static _Thread_local cudaError_t last_error;
static pid_t owner; /* the process that opened the session; its forks leave it alone */

/* Not a host function; nor a signal handler, or Heddle's own fork, in the middle of a call. */
static bool may_wait(void) { return !is_in_callback && runtime_lock_depth() == 1; }

cudaError_t runtime_obstacle(void) { return may_wait() ? runtime.sticky : cudaErrorNotPermitted; }

bool runtime_is_usable(void) {
  if (may_wait()) turn_take();
  return !runtime_obstacle();
}

void runtime_settle(void) {
  runtime_lock();
  if (work_count() && runtime_is_usable()) turn_settle();
  runtime_unlock();
}

static void end_work(void) {
  if (owner != getpid()) runtime_settle(); /* what a fork inherited may never end */
  runtime_lock();
  if (work_count() && owner == getpid() && runtime_is_usable()) turn_wait_for_all();
  runtime_unlock();
}

void runtime_finish(void) {
  end_work();
  runtime_lock();
  if (runtime.session && owner == getpid()) {
    Error error = {0};
    if (!session_finish(runtime.session, &error)) runtime_stop(&error);
    runtime.sticky = cudaErrorCudartUnloading;
  }
  runtime_unlock();
}

/* Otherwise both processes would do the work that is left. */
static void before_fork(void) {
  runtime_settle();
  runtime_lock();
}

static void in_child(void) {
  runtime_forget_threads();
  turns_forget_threads();
  runtime_unlock();
}

void runtime_enter(void) {
  runtime_lock();
  if (runtime.session) return;
  Error error = {0};
  owner = getpid();
  runtime.session = session_open(&error);
  if (!runtime.session) runtime_stop(&error);
  device_limit_heap(runtime.session->memory, DEFAULT_HEAP_BYTES);
  pthread_atfork(before_fork, runtime_unlock, in_child);
  atexit(end_work); /* before the destructors of what the program has made so far */
}

cudaError_t runtime_leave(cudaError_t status) {
  bool has_failed = status != cudaSuccess && status != cudaErrorNotReady;
  if (has_failed && !is_in_callback) last_error = status;
  if (has_failed && !runtime.sticky)
    session_note_failure(runtime.session, cudaGetErrorName(status));
  runtime_unlock();
  return status;
}

cudaError_t cudaPeekAtLastError(void) {
  runtime_lock();
  cudaError_t status = runtime.sticky ? runtime.sticky : last_error;
  runtime_unlock();
  return status;
}

cudaError_t cudaGetLastError(void) {
  cudaError_t status = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return status;
}

static const char unrecognized[] = "unrecognized error code";

const char *cudaGetErrorName(cudaError_t error) {
#define NAME_IF_EQUAL(name, number, explanation) \
  if (error == name) return #name;
  HEDDLE_CUDA_ERRORS(NAME_IF_EQUAL)
  return unrecognized;
}

const char *cudaGetErrorString(cudaError_t error) {
#define EXPLAIN_IF_EQUAL(name, number, explanation) \
  if (error == name) return explanation;
  HEDDLE_CUDA_ERRORS(EXPLAIN_IF_EQUAL)
  return unrecognized;
}
