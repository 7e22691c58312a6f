#include "base/shared_lock.h"

#include <errno.h>

void shared_lock_init(pthread_mutex_t *lock) {
  pthread_mutexattr_t kind;
  pthread_mutexattr_init(&kind);
  pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
  pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE); /* a signal handler may make calls */
  pthread_mutex_init(lock, &kind);
  pthread_mutexattr_destroy(&kind);
}

void shared_lock(pthread_mutex_t *lock) {
  if (pthread_mutex_lock(lock) == EOWNERDEAD) pthread_mutex_consistent(lock);
}
