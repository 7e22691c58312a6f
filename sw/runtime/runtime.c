/* The stand-in's lock, session and error state. */
#include "sw/runtime/runtime.h"

#include <pthread.h>
#include <unistd.h>

Runtime runtime;
_Thread_local bool is_in_callback;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local cudaError_t last_error;
static pid_t owner; /* the process that opened the session; its forks leave it alone */

void runtime_lock(void) { pthread_mutex_lock(&lock); }
void runtime_unlock(void) { pthread_mutex_unlock(&lock); }

void runtime_finish(void) {
  runtime_lock();
  if (runtime.session && owner == getpid()) {
    Error error = {0};
    if (!session_finish(runtime.session, &error)) runtime_stop(&error);
    runtime.sticky = cudaErrorCudartUnloading;
  }
  runtime_unlock();
}

void runtime_stop(Error *error) { session_stop(runtime.session, error); }

void runtime_unsupported(const char *what) {
  Error error = {0};
  runtime_lock();
  fail(&error, "the program uses %s, which is not supported", what);
  runtime_stop(&error);
}

void runtime_enter(void) {
  runtime_lock();
  if (runtime.session) return;
  Error error = {0};
  owner = getpid();
  runtime.session = session_open(&error);
  if (!runtime.session) runtime_stop(&error);
  device_limit_heap(runtime.session->memory, DEFAULT_HEAP_BYTES);
}

cudaError_t runtime_leave(cudaError_t status) {
  if (status != cudaSuccess && !is_in_callback) last_error = status; /* CUDA gives it a thread */
  if (status != cudaSuccess && !runtime.sticky)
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
