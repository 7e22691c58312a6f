/* Finds timed kernels that cannot finish: in a deadlock, in an endless wait, or at the limit on
 * cycles. It looks at long intervals, and reports progress as it does. Private to csim/gpu. */
#pragma once
#include "csim/gpu/state.h"

void watchdog_start(Gpu *gpu);

/* Call it before running any cycle from gpu->watchdog.next on. It returns GPU_PAUSED if the kernels
 * may go on, or else GPU_WAITING or GPU_STUCK, with the reason and what the warps are doing. */
GpuOutcome watchdog_look(Gpu *gpu, Error *error);
