/* The rule that keeps cycles the same however the host's threads are timed (docs/streams.md):
 *
 *   The clock moves only while every thread waits, and threads take turns at making calls.
 *
 * A thread keeps the turn until it waits. Once all do, the turn goes to the next thread, in the
 * order of their making, whose wait is over; and only if there is none do the engines go on. They
 * run on one of the waiting threads. If the program could wait for the GPU without a call, a
 * watcher thread stands in. All of these need the lock, and all but the first the turn. */
#pragma once

#include "sw/runtime/work.h"

void turn_take(void);

/* Call it after submitting work. It waits if too much is queued. */
void turn_note_work(void);

/* Each returns the sticky error. A wait that can never end stops the run, and says why. */
cudaError_t turn_wait(Work *work); /* which may be NULL */
cudaError_t turn_wait_for_all(void);

/* Waits for all work, but gives up when nothing can go on. */
void turn_settle(void);

/* For a query: gives cudaErrorNotReady if the work is not done. Repeated, it moves the clock. */
cudaError_t turn_poll(Work *work);

void turns_forget_threads(void); /* in the child of a fork */
