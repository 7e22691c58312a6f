/* A unit's traffic in a real run: its inputs and outputs in every cycle in which it is clocked,
 * from power-on, under any engine that keeps time. Each process of the program has a GPU of its
 * own, and writes FOLDER/PID.SM.traffic. The files are for this build alone, and are not to be
 * kept. */
#pragma once

#include <stdio.h>

#include "csim/gpu.h"
#include "tb/cosim/port/port.h"

/* A run records if its environment has this, as traffic_request makes it. */
#define TRAFFIC_ENVIRONMENT "HEDDLE_TRAFFIC"
#define TRAFFIC_SUFFIX ".traffic"

/* SM n then records a share of the steps, 1 in n + 1: enough to make them up, if all are as busy.
 */
#define TRAFFIC_EVERY_SM UINT32_MAX

/* For the first `steps` clocks of the dispatcher, or of one SM's scheduler. The caller frees it. */
char *traffic_request(PortKind kind, unsigned sm, uint64_t steps, const char *folder);

/* Each returns `port`; or, if `request` is for it, a port that records it and owns it. */
WarpPort *traffic_tap_warps(WarpPort *port, const char *request, const Gpu *gpu,
                            const WarpParams *params, unsigned sm);
BlockPort *traffic_tap_blocks(BlockPort *port, const char *request, const Gpu *gpu,
                              const BlockParams *params);

/* An input that the unit was not given is zero. */
typedef struct {
  uint64_t cycle; /* skipped cycles leave gaps */
  PortIn in;
  PortOut out;
} TrafficStep;

/* `step` starts as {0}, and holds the one before. Returns false at the end of the file. */
bool traffic_next(FILE *file, TrafficStep *step);
