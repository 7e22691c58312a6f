/* A timed kernel's stages: it waits out its launch in the queue, takes a seat when the dispatcher
 * can hear of it, finishes its blocks, drains its writes, and ends. Private to csim/gpu. */
#pragma once
#include "csim/gpu/state.h"

void seats_enqueue(Gpu *gpu, Job job);

/* Seats the most urgent kernel that is due, if the dispatcher can take it in the moment's cycle.
 * Returns the next cycle in which to try, or NEVER if only a kernel's finish can help. */
uint64_t seats_admit(Gpu *gpu);

/* The dispatcher has seen the last block of these seats finish. The SMs run the moment's cycle
 * between the two calls. */
void seats_finish(Gpu *gpu, uint64_t seats);
void seats_drain(Gpu *gpu, uint64_t seats);

/* Ends the kernels whose writes are all visible, with the moment's cycle as their last. */
bool seats_end_drained(Gpu *gpu);

/* Ends every timed kernel where it is. */
void seats_abandon(Gpu *gpu);
