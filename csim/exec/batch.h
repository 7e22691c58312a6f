/* One attempt to run some of a launch's blocks side by side. Private to csim/exec; see crew.h. */
#pragma once

#include "base/team.h"
#include "csim/exec/launch.h"

typedef struct Batch Batch; /* the storage for one attempt after another */

typedef struct {
  uint64_t first, end; /* blocks; it may stop early, for want of room */
  uint64_t chunk;      /* those that a thread takes at a time */
  const Allocation *written;
  size_t written_count;
} BatchPlan;

typedef struct {
  uint64_t blocks;     /* 0 if it was undone */
  uint64_t stray;      /* then, an address outside `written` that a block would write; or 0 */
  double busy_seconds; /* summed over the threads */
} BatchResult;

Batch *batch_create(Team *team);
void batch_destroy(Batch *batch);
unsigned batch_threads(const Batch *batch);

BatchResult batch_run(Batch *batch, Launch *launch, const BatchPlan *plan);
