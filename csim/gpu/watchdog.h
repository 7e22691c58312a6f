/* Ends a timed kernel that cannot finish: in a deadlock, in an endless wait, or at the limit on
 * cycles. It looks at long intervals, and reports progress as it does. Private to csim. */
#pragma once
#include "csim/gpu.h"

typedef struct {
  uint64_t start, next; /* the kernel's first cycle, and that of the next look */
  uint64_t instructions;
  unsigned silent_looks, starved_looks;
} Watchdog;

Watchdog watchdog_start(const Gpu *gpu, uint64_t start);

/* Call it before running any cycle from `next` on. Returns false, with the reason and what the
 * warps are doing, if the kernel is not to go on. */
bool watchdog_look(Watchdog *watchdog, Gpu *gpu, Error *error);
