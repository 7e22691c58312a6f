/* Adding up the books that the threads have kept. Private to csim/gpu. */
#pragma once
#include "csim/gpu/state.h"

/* Moves a seat's counters to `total`. */
void books_take_counters(Gpu *gpu, unsigned seat, Counters *total);

/* Moves a seat's profile to `profile`, and its branch counts to its kernel. */
void books_close(Gpu *gpu, unsigned seat, PcProfile *profile);
