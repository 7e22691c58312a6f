#include "sw/runtime/state.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "base/clock.h"

#define LONGEST_IDLING 0.1 /* seconds */

Runtime runtime;
_Thread_local bool is_in_callback;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell = PTHREAD_COND_INITIALIZER;
static _Atomic(unsigned) knocking;
static _Thread_local unsigned depth;

void runtime_lock_humbly(void) {
  if (!depth) pthread_mutex_lock(&lock);
  depth++;
}

void runtime_lock(void) {
  knocking++;
  runtime_lock_humbly();
  knocking--;
}

void runtime_unlock(void) {
  if (!--depth) pthread_mutex_unlock(&lock);
}

unsigned runtime_lock_depth(void) { return depth; }
bool runtime_is_wanted(void) { return knocking; }
bool runtime_lock_is_at(uintptr_t address) { return address - (uintptr_t)&lock < sizeof lock; }

static struct timespec time_in(double seconds) {
  double end = wall_seconds() + seconds;
  return (struct timespec){(time_t)end, (long)((end - (double)(time_t)end) * 1e9)};
}

void runtime_nap(double seconds) {
  struct timespec until = time_in(seconds);
  pthread_cond_clockwait(&bell, &lock, CLOCK_MONOTONIC, &until);
}

void runtime_ring(void) { pthread_cond_broadcast(&bell); }

void runtime_forget_threads(void) {
  knocking = 0;
  pthread_cond_init(&bell, NULL);
}

void runtime_spawn(void *(*run)(void *unused)) {
  static const int own_faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
  sigset_t others, usual;
  sigfillset(&others);
  for (size_t i = 0; i < COUNT_OF(own_faults); i++) sigdelset(&others, own_faults[i]);
  pthread_sigmask(SIG_SETMASK, &others, &usual);
  pthread_t thread;
  int cause = pthread_create(&thread, NULL, run, NULL);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  Error error = {0};
  if (cause && !fail(&error, "cannot start a thread: %s", strerror(cause))) runtime_stop(&error);
  pthread_detach(thread);
}

bool runtime_await(sem_t *alarm) {
  struct timespec until = time_in(LONGEST_IDLING);
  runtime_unlock();
  bool has_rung = sem_clockwait(alarm, CLOCK_MONOTONIC, &until) == 0;
  runtime_lock_humbly();
  return has_rung || sem_trywait(alarm) == 0;
}

void runtime_stop(Error *error) { session_stop(runtime.session, error); }

void runtime_unsupported(const char *what) {
  Error error = {0};
  runtime_lock();
  fail(&error, "the program uses %s, which is not supported", what);
  runtime_stop(&error);
}
