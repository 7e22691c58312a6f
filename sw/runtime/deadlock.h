/* The verdict on work that cannot go on: whether some thread may yet free it. */
#pragma once

#include "sw/runtime/threads.h"

/* Call it again and again while nothing moves. It returns if there is hope, and in time says what
 * is waiting. `stillness` is that of the threads which are not in a wait for the GPU. */
void deadlock_consider(Stillness stillness, bool is_anyone_waiting);

/* Something has moved. */
void deadlock_forget(void);
