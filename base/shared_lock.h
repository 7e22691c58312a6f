/* A lock between processes, which is not lost with one that dies holding it. It lies in memory that
 * they share, and pthread_mutex_unlock gives it up. */
#pragma once
#include <pthread.h>

void shared_lock_init(pthread_mutex_t *lock);
void shared_lock(pthread_mutex_t *lock);
