/* The functional engine: a launch with no timing.
 *
 * Blocks run one after another in the same storage, which keeps it in the host's cache. A block
 * that takes too long may be waiting for a later one, so it is set aside and the next is started.
 */
#include <fenv.h>

#include "csim/exec/check/checker.h"
#include "csim/exec/paths.h"

enum {
  TURN_INSTRUCTIONS = 4096, /* the most that a warp runs before the next one's turn */
  SLICE_ROUNDS = 64         /* the turns that each warp of a block has before the next block's */
};

struct Functional {
  Launch *launch;
  uint64_t started; /* blocks */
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

void functional_destroy(Functional *engine) {
  if (!engine) return;
  for (unsigned i = 0; i < engine->seat_count; i++) block_destroy(engine->seats[i]);
  if (engine->launch->checker) check_end_launch(engine->launch);
  free(engine);
}

static inline bool run_turn(Warp *warp, bool checks) {
  Launch *launch = warp->launch;
  warp->has_polled = false;
  for (unsigned i = 0; i < TURN_INSTRUCTIONS && !warp->has_polled; i++) {
    launch->clock++;
    if (checks) check_step(warp);
    Step result = step(warp, NULL);
    if (result >= STEP_BARRIER) return result != STEP_FAULT;
  }
  return true;
}

static bool run_slice(Block *block) {
  bool checks = block->launch->checker;
  for (unsigned round = 0; round < SLICE_ROUNDS && block->live_warps; round++)
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
      if (warp->live && !warp->is_waiting &&
          !(checks ? run_turn(warp, true) : run_turn(warp, false)))
        return false;
  return true;
}

static FunctionalStatus run(Functional *engine, uint64_t limit) {
  Launch *launch = engine->launch;
  uint64_t blocks = dim3_count(launch->grid), first = launch->warp_instructions;
  while (engine->started < blocks || launch->blocks) {
    if (launch->warp_instructions - first >= limit) return FUNCTIONAL_PAUSED;
    Block **seat = &engine->seats[engine->seat];
    if (engine->started < blocks && (!*seat || !(*seat)->live_warps)) {
      if (!*seat) *seat = block_create(launch);
      block_start(*seat, engine->started, (unsigned)(engine->started % MAX(launch->sm_count, 1)));
      engine->started++;
    }
    if (*seat && !run_slice(*seat)) return FUNCTIONAL_FAULT;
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
