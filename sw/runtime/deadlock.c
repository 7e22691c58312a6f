#include "sw/runtime/deadlock.h"

#include "base/clock.h"
#include "sw/runtime/engines.h"

/* In seconds; docs/streams.md states them. A signal or another process may yet wake a blocked
 * thread, and a sleeping one may wake to set a flag. */
#define PATIENCE_WITH_BLOCKED 2.0
#define PATIENCE_WITH_SLEEPERS 20.0
#define NOTICE_AFTER 3.0
#define CALM_SHARE 0.9 /* a thread that wakes now and then still counts as sleeping */

static struct {
  double began, looked;
  double calm; /* the time in which no thread was active */
  bool was_told;
} stall;

void deadlock_forget(void) { memset(&stall, 0, sizeof stall); }

void deadlock_consider(Stillness stillness, bool is_anyone_waiting) {
  const char *complaint = engines_complaint();
  double now = wall_seconds();
  if (stall.began <= 0) stall.began = stall.looked = now;
  if (stillness <= THREADS_ASLEEP) stall.calm += now - stall.looked;
  stall.looked = now;
  double waited = now - stall.began;
  bool all_blocked = stillness <= THREADS_BLOCKED;
  double patience = stillness == THREADS_NONE          ? 0
                    : all_blocked && is_anyone_waiting ? PATIENCE_WITH_BLOCKED
                                                       : PATIENCE_WITH_SLEEPERS;
  bool can_be_deadlock =
      complaint ? is_anyone_waiting || all_blocked : is_anyone_waiting && all_blocked;
  if (can_be_deadlock && stall.calm >= MAX(patience, CALM_SHARE * waited)) {
    Error error = {0};
    fail_with(&error, STATUS_STUCK, "%s",
              complaint
                  ? complaint
                  : "deadlock: the program waits for a stream, whose host function is blocked, "
                    "as is every other thread");
    engines_stop(&error);
  }
  if (!complaint || stall.was_told || waited < NOTICE_AFTER) return;
  stall.was_told = true;
  fprintf(stderr, "heddle: the GPU can do nothing until a host thread acts; else this is an %s\n",
          complaint);
}
