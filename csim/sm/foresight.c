#include "csim/sm/foresight.h"

#include <string.h>

#include "csim/sm/scoreboard.h"

enum { KEPT_BYTES = 32 << 10, TIMED_BYTES = offsetof(Access, op) /* of an Access */ };

/* A warp's instructions that have been executed and not issued: a ring of bytes, with two running
 * counts. Each is an Executed, and after STEP_ACCESS its addresses. */
typedef struct Foresight {
  uint8_t *kept;
  size_t added, taken;
} Foresight;

static void add(Foresight *ring, const void *from, size_t bytes) {
  if (!ring->kept) ring->kept = xmalloc(KEPT_BYTES);
  size_t at = ring->added % KEPT_BYTES, first = MIN(bytes, KEPT_BYTES - at);
  memcpy(ring->kept + at, from, first);
  memcpy(ring->kept, (const uint8_t *)from + first, bytes - first);
  ring->added += bytes;
}

static void take(Foresight *ring, void *to, size_t bytes) {
  size_t at = ring->taken % KEPT_BYTES, first = MIN(bytes, KEPT_BYTES - at);
  memcpy(to, ring->kept + at, first);
  memcpy((uint8_t *)to + first, ring->kept, bytes - first);
  ring->taken += bytes;
  if (ring->taken == ring->added) ring->taken = ring->added = 0;
}

static Executed execute(Warp *exec, Access *access) {
  Executed done = execute_and_watch(exec, access);
  if (done.step == STEP_ACCESS && access->space == SPACE_GLOBAL)
    access_perform_directly(access, exec->launch->memory);
  if (done.step == STEP_BARRIER) done.step = STEP_JUMP;
  return done;
}

static bool can_run_ahead(const Warp *exec, const Foresight *ring) {
  return exec->live && !exec->is_waiting &&
         ring->added - ring->taken + sizeof(Executed) + TIMED_BYTES <= KEPT_BYTES;
}

/* Runs the others until the warp is released, or none can go on. Returns false after a fault. */
static bool bring_up_the_rest(Sm *sm, const SmWarp *warp) {
  for (bool has_run = true; has_run && warp->exec->is_waiting;) {
    has_run = false;
    FOR_EACH_BIT(w, sm->blocks[warp->block].warps) {
      Warp *exec = sm->warps[w].exec;
      while (warp->exec->is_waiting && can_run_ahead(exec, &sm->foresights[w])) {
        Access access;
        Executed done = execute(exec, &access);
        if (done.step == STEP_FAULT) return false;
        add(&sm->foresights[w], &done, sizeof done);
        if (done.step == STEP_ACCESS) add(&sm->foresights[w], &access, TIMED_BYTES);
        has_run = true;
      }
    }
  }
  return true;
}

Executed foresight_next(Sm *sm, unsigned w, Access *access) {
  if (!sm->foresights) sm->foresights = xcalloc(WARP_MAX_WARPS, sizeof *sm->foresights);
  Foresight *ring = &sm->foresights[w];
  const SmWarp *warp = &sm->warps[w];
  Access unused;
  Executed done;
  if (!ring->added) {
    done = execute(warp->exec, access ? access : &unused);
  } else {
    take(ring, &done, sizeof done);
    if (done.step == STEP_ACCESS) take(ring, access ? access : &unused, TIMED_BYTES);
  }
  if (done.step == STEP_FAULT || (!ring->added && !bring_up_the_rest(sm, warp)))
    return (Executed){.step = STEP_FAULT};

  FOR_EACH_BIT(held, sm->outrunning) {
    if (sm->warps[held].exec->is_waiting && !sm->foresights[held].added) continue;
    sm->outrunning &= ~bit(held);
    scoreboard_unpark(sm, held);
  }
  if (!ring->added && warp->exec->is_waiting) {
    sm->outrunning |= bit(w);
    sm->parked |= bit(w);
  }
  return done;
}

void foresight_destroy(Sm *sm) {
  for (unsigned w = 0; sm->foresights && w < WARP_MAX_WARPS; w++) free(sm->foresights[w].kept);
  free(sm->foresights);
}
