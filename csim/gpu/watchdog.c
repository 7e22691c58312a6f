#include "csim/gpu/watchdog.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "csim/gpu/state.h"

enum {
  LOOK_CYCLES = 50000, /* between looks for an endless wait, and reports of progress */
  SILENT_LOOKS = 8,    /* with no instruction and no memory event: a deadlock */
  STARVED_LOOKS = 200, /* allowed to a policy that starves a warp for which the others spin */
};

/* Says what the pipeline knows: how many warps are in each state. */
static void describe_states(const Gpu *gpu, Error *error) {
  unsigned counts[STATE_COUNT] = {0};
  for (unsigned i = 0; i < gpu->chip.config.gpu_sms; i++) {
    WarpMask states[STATE_COUNT];
    sm_states(gpu->sms[i], NULL, states);
    for (WarpState state = 0; state < STATE_COUNT; state++)
      counts[state] += bits_count(states[state]);
  }
  error_append(error, "\n  at cycle %" PRIu64 ", %" PRIu64 " of %" PRIu64 " blocks had started",
               gpu->moment.cycle, gpu->chip.counters.blocks, dim3_count(gpu->chip.launch->grid));
  const char *separator = "; warps by state:";
  for (WarpState state = STATE_ISSUED; state < STATE_COUNT; state++) {
    if (!counts[state]) continue;
    error_append(error, "%s %s %u", separator, warp_state_names[state], counts[state]);
    separator = ",";
  }
}

static uint64_t next_look(const Gpu *gpu) {
  uint64_t next = gpu->moment.cycle + LOOK_CYCLES, limit = gpu->parts.max_cycles;
  return limit ? MIN(next, limit) : next;
}

Watchdog watchdog_start(const Gpu *gpu, uint64_t start) {
  return (Watchdog){.start = start, .next = next_look(gpu)};
}

/* A warp that could issue and never does may yet end the others' wait, if the policy relents. */
static bool waits_for_ever(Gpu *gpu, Watchdog *watchdog, bool has_issued) {
  bool starves = false;
  for (unsigned i = 0; i < gpu->chip.config.gpu_sms; i++) starves |= sm_starves_a_warp(gpu->sms[i]);
  Launch *launch = gpu->chip.launch;
  watchdog->starved_looks = launch_is_stuck(launch) ? watchdog->starved_looks + 1 : 0;
  if (watchdog->starved_looks > (starves && has_issued ? STARVED_LOOKS : 0)) return true;
  launch->fault.kind = FAULT_NONE;
  return false;
}

static bool may_go_on(Gpu *gpu, Watchdog *watchdog, Error *error) {
  Launch *launch = gpu->chip.launch;
  const Observer *observer = gpu->chip.observer;
  uint64_t now = gpu->moment.cycle, limit = gpu->parts.max_cycles;
  if (observer && observer->progress)
    observer->progress(observer->context, now - watchdog->start, launch->warp_instructions);
  if (limit && now >= limit)
    return fail_with(error, STATUS_STUCK, "kernel %s reached the limit of %" PRIu64 " cycles",
                     launch->kernel->name, limit);

  bool has_issued = launch->warp_instructions != watchdog->instructions;
  bool is_silent = !has_issued && mem_next_event(gpu->chip.mem) == MEM_NEVER;
  watchdog->instructions = launch->warp_instructions;
  watchdog->silent_looks = is_silent ? watchdog->silent_looks + 1 : 0;
  watchdog->next = next_look(gpu);
  if ((has_issued || is_silent) && waits_for_ever(gpu, watchdog, has_issued))
    return fail_with(error, STATUS_STUCK, "%s", launch->fault.text);
  if (watchdog->silent_looks < SILENT_LOOKS) return true;
  return fail_with(error, STATUS_STUCK, "deadlock in kernel %s: the schedulers have stopped",
                   launch->kernel->name);
}

bool watchdog_look(Watchdog *watchdog, Gpu *gpu, Error *error) {
  if (may_go_on(gpu, watchdog, error)) return true;
  describe_states(gpu, error);
  return false;
}
