/* Whether the program's threads are waiting, as /proc shows them.
 *
 * A thread is *blocked* if it waits with no time limit for a lock, a condition or another thread,
 * or has ended. It is *idle* once it has gone so long without a call to the GPU that it is taken to
 * be waiting for one, or to have nothing to do with it. Time in which the host would not run it
 * does not count. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Of all the threads, the last that holds for any. */
typedef enum {
  THREADS_NONE,
  THREADS_BLOCKED,
  THREADS_ASLEEP, /* idle, and sleeping now */
  THREADS_ACTIVE, /* idle, and running or reading now */
  THREADS_BUSY,   /* neither blocked nor idle, so it may be about to make a call */
} Stillness;

/* Looks at all threads but the known ones. Call it every few milliseconds for as long as the answer
 * matters. If a thread is being kept waiting, even a single sleep of another has a limit. */
Stillness threads_look(const pid_t *known, size_t known_count, bool is_anyone_waiting);

/* The thread has given the GPU work or waited for it, so it is not idle. */
void threads_note_call(pid_t thread);

/* Whether any is idle for running or polling, and not for a long sleep. The second makes those
 * busy again. */
bool threads_may_be_polling(void);
void threads_start_afresh(void);

/* The program has been seen to wait without a call, so be quicker to think so next time. */
void threads_lose_patience(void);

void threads_forget(void); /* in the child of a fork */
