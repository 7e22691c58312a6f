#include "sw/runtime/host_functions.h"

#include <semaphore.h>
#include <unistd.h>

#include "sw/runtime/threads.h"
#include "sw/runtime/work.h"

static sem_t go;
static bool exists, is_running;
static pid_t thread;

/* After a fault, CUDA calls a callback with the error and skips a host function. */
static void call(HostTask task, cudaError_t status) {
  if (task.callback)
    task.callback(task.stream, status, task.data);
  else if (status == cudaSuccess)
    task.function(task.data);
}

static void run_all(void) {
  for (Work *work; (work = work_next_for_host());) {
    cudaError_t status = runtime.sticky;
    threads_note_call(thread);
    runtime_unlock();
    call(work->task.host, status);
    runtime_lock();
    work_finish(work);
  }
  is_running = false;
  runtime_ring();
}

static void *serve(void *unused) {
  is_in_callback = true;
  runtime_lock();
  thread = gettid();
  while (runtime_await(&go)) run_all();
  host_functions_forget_thread();
  runtime_unlock();
  is_in_callback = false; /* the last thread to end runs the exit handlers */
  return unused;
}

bool host_functions_start(void) {
  if (is_running || !work_is_ready_for_host()) return false;
  if (!exists) {
    sem_init(&go, false, 0);
    runtime_spawn(serve);
  }
  exists = is_running = true;
  threads_note_call(thread);
  sem_post(&go);
  return true;
}

bool host_functions_are_running(void) { return is_running; }
pid_t host_functions_thread(void) { return thread; }

void host_functions_forget_thread(void) {
  exists = is_running = false;
  thread = 0;
}
