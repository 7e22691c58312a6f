/* The C references of the warp schedulers, written from docs/warp-policies.md alone. */
#pragma once

#include "csim/sched/warp_port.h"

/* A scheduler of params->policy, as after reset. Its step never fails. */
WarpPort *warp_reference_create(const WarpParams *params);

PortStats warp_reference_stats(WarpPolicy policy);
