/* Runs each SM for a window of many cycles at a time, on any of the team's threads, while the
 * memory system and the dispatcher run the next window. Private to csim/gpu.
 *
 * An SM affects the rest only by its requests and its finished blocks, and neither is felt for two
 * windows. So the result is that of going cycle by cycle, for any number of threads. But after a
 * failure the other SMs finish their window, and a texture fetch may see a racing store sooner. */
#pragma once
#include "csim/gpu/state.h"

/* The cycles of a window, or 0 if this GPU has none. */
uint32_t windows_length(const Gpu *gpu);

bool windows_can_run(const Gpu *gpu, uint64_t stop);

/* Runs from the moment's cycle up to `stop` at most, and leaves the moment at the next to run. No
 * kernel finishes meanwhile. */
SmStatus windows_run(Gpu *gpu, uint64_t stop);
