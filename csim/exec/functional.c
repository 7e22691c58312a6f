/* The functional engine: a launch with no timing.
 *
 * Blocks run one after another in the same storage, which keeps it in the host's cache. A block
 * that takes too long may be waiting for a later one, so it is set aside and the next is started.
 */
#include <fenv.h>

#include "base/alloc.h"
#include "csim/exec/check/checker.h"
#include "csim/exec/crew.h"
#include "csim/exec/slice.h"

enum { LEAST_STRETCH = 256, STRETCH_GROWTH = 16 };

struct Functional {
  Launch *launch;
  Crew *crew;
  Shift shift;
  uint64_t started, stretch_end; /* blocks */
  unsigned seat, seat_count;
  Block *seats[];
};

Functional *functional_create(Launch *launch, unsigned resident_blocks) {
  unsigned seat_count = (unsigned)MIN(MAX(resident_blocks, 1), dim3_count(launch->grid));
  Functional *engine = xcalloc(1, sizeof *engine + seat_count * sizeof(Block *));
  engine->launch = launch;
  engine->seat_count = seat_count;
  if (launch->checker) check_begin_launch(launch);
  return engine;
}

/* The first block always runs alone. */
void functional_use_crew(Functional *engine, Crew *crew) {
  engine->crew = dim3_count(engine->launch->grid) > 2 ? crew : NULL;
}

void functional_destroy(Functional *engine) {
  if (!engine) return;
  for (unsigned i = 0; i < engine->seat_count; i++) block_destroy(engine->seats[i]);
  if (engine->crew) crew_end_shift(engine->crew, &engine->shift, engine->launch);
  if (engine->launch->checker) check_end_launch(engine->launch);
  free(engine);
}

/* Where it pauses can decide a race with another kernel, so that must not depend on the crew.
 * Unless a block is set aside, it pauses only after a stretch, whose length is fixed beforehand. */
static void plan_stretch(Functional *engine, uint64_t instructions) {
  uint64_t each = engine->launch->warp_instructions / MAX(engine->started, 1) + 1;
  uint64_t blocks = MAX(MIN(instructions / each, STRETCH_GROWTH * engine->started), LEAST_STRETCH);
  engine->stretch_end = MIN(engine->started + blocks, dim3_count(engine->launch->grid));
}

static bool run_crew(Functional *engine) {
  Launch *launch = engine->launch;
  if (!engine->crew || launch->blocks || !shift_is_due(&engine->shift, launch)) return false;
  uint64_t blocks =
      crew_run(engine->crew, &engine->shift, launch, engine->started, engine->stretch_end);
  engine->started += blocks;
  return blocks;
}

static FunctionalStatus run(Functional *engine, uint64_t limit) {
  Launch *launch = engine->launch;
  uint64_t blocks = dim3_count(launch->grid), first = launch->warp_instructions;
  while (engine->started < blocks || launch->blocks) {
    if (launch->blocks || engine->started >= engine->stretch_end) {
      if (launch->warp_instructions - first >= limit) return FUNCTIONAL_PAUSED;
      plan_stretch(engine, limit - (launch->warp_instructions - first));
    }
    if (run_crew(engine)) continue;
    Block **seat = &engine->seats[engine->seat];
    bool starts = engine->started < blocks && (!*seat || !(*seat)->live_warps);
    if (starts && !*seat) *seat = block_create(launch);
    if (starts ? !slice_start(*seat, engine->started++) : *seat && !slice_run(*seat))
      return FUNCTIONAL_FAULT;
    if (engine->started < blocks && !(*seat)->live_warps && !launch->blocks) continue;
    engine->seat = (engine->seat + 1) % engine->seat_count;
    if (engine->seat == 0 && launch_is_stuck(launch)) return FUNCTIONAL_FAULT;
  }
  return FUNCTIONAL_DONE;
}

FunctionalStatus functional_run(Functional *engine, uint64_t limit) {
  fenv_t host;
  fegetenv(&host);
  fesetenv(FE_DFL_ENV);
  FunctionalStatus status = run(engine, limit);
  fesetenv(&host);
  return status;
}
