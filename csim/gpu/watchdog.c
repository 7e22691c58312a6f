#include "csim/gpu/watchdog.h"

#include <inttypes.h>

#include "base/bits.h"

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
  uint64_t started = 0, blocks = 0;
  FOR_EACH_BIT(seat, gpu->running) {
    started += gpu->books->counters[seat].blocks;
    blocks += dim3_count(gpu->chip.kernels[seat].launch->grid);
  }
  error_append(error, "\n  at cycle %" PRIu64 ", %" PRIu64 " of %" PRIu64 " blocks had started",
               gpu->moment.cycle, started, blocks);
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

void watchdog_start(Gpu *gpu) {
  gpu->watchdog = (Watchdog){.next = next_look(gpu), .stores = mem_changes(gpu->chip.mem)};
}

/* What one kernel changes may end the wait of any other. */
static void share_changes(Gpu *gpu) {
  uint64_t stores = mem_changes(gpu->chip.mem);
  uint64_t changers = stores != gpu->watchdog.stores; /* on behalf of seat 0 */
  gpu->watchdog.stores = stores;
  FOR_EACH_BIT(seat, gpu->running)
    if (gpu->seats[seat].changes != gpu->chip.kernels[seat].launch->changes) changers |= bit(seat);
  FOR_EACH_BIT(seat, gpu->running) {
    Launch *launch = gpu->chip.kernels[seat].launch;
    if (changers & ~bit(seat)) launch_note_change(launch);
    gpu->seats[seat].changes = launch->changes;
  }
}

/* Whether every kernel that has a block is stuck. Their faults' texts then say how. */
static bool all_are_stuck(Gpu *gpu) {
  bool any = false, all = true;
  share_changes(gpu);
  FOR_EACH_BIT(seat, gpu->running) {
    Launch *launch = gpu->chip.kernels[seat].launch;
    bool is_stuck = launch_is_stuck(launch);
    launch->fault.kind = FAULT_NONE;
    any |= is_stuck;
    all &= is_stuck || !launch_has_blocks(launch);
  }
  return any && all;
}

/* A warp that could issue and never does may yet end the others' wait, if the policy relents. */
static bool waits_for_ever(Gpu *gpu, bool has_issued) {
  Watchdog *watchdog = &gpu->watchdog;
  bool starves = false;
  for (unsigned i = 0; i < gpu->chip.config.gpu_sms; i++) starves |= sm_starves_a_warp(gpu->sms[i]);
  watchdog->starved_looks = all_are_stuck(gpu) ? watchdog->starved_looks + 1 : 0;
  return watchdog->starved_looks > (starves && has_issued ? STARVED_LOOKS : 0);
}

static void describe_waits(const Gpu *gpu, Error *error) {
  const char *separator = "";
  fail_with(error, STATUS_STUCK, "%s", "");
  FOR_EACH_BIT(seat, gpu->running) {
    const Launch *launch = gpu->chip.kernels[seat].launch;
    if (!launch_has_blocks(launch)) continue;
    error_append(error, "%s%s", separator, launch->fault.text);
    separator = "\n";
  }
  FOR_EACH_BIT(seat, gpu->running) {
    const Launch *launch = gpu->chip.kernels[seat].launch;
    if (!launch_has_blocks(launch))
      error_append(error, "\n  kernel %s waits for room on an SM", launch->kernel->name);
  }
  if (!arrlenu(gpu->queue)) return;
  error_append(error, "\n  kernel %s waits for the dispatcher, which takes %s",
               gpu->queue[0].run->launch->kernel->name,
               gpu->dispatch.takes_one_kernel ? "one kernel at a time" : "no more kernels at once");
}

static GpuOutcome judge(Gpu *gpu, Error *error) {
  Watchdog *watchdog = &gpu->watchdog;
  const Observer *observer = gpu->chip.observer;
  uint64_t now = gpu->moment.cycle, limit = gpu->parts.max_cycles, instructions = 0;
  FOR_EACH_BIT(seat, taken_seats(gpu)) {
    launch_collect(gpu->chip.kernels[seat].launch);
    instructions += gpu->chip.kernels[seat].launch->warp_instructions;
  }
  if (observer && observer->progress)
    observer->progress(observer->context, now - gpu->counted_to, instructions);
  if (limit && now >= limit) {
    fail_with(error, STATUS_STUCK, "kernel %s reached the limit of %" PRIu64 " cycles",
              gpu->moment.kernel, limit);
    return GPU_STUCK;
  }

  bool has_issued = instructions != watchdog->instructions;
  bool is_silent = !has_issued && mem_next_event(gpu->chip.mem) == MEM_NEVER;
  watchdog->instructions = instructions;
  watchdog->silent_looks = is_silent ? watchdog->silent_looks + 1 : 0;
  watchdog->next = next_look(gpu);
  if ((has_issued || is_silent) && waits_for_ever(gpu, has_issued)) {
    describe_waits(gpu, error);
    watchdog->silent_looks = 0;
    return GPU_WAITING;
  }
  if (watchdog->silent_looks < SILENT_LOOKS) return GPU_PAUSED;
  fail_with(error, STATUS_STUCK, "deadlock in kernel %s: the schedulers have stopped",
            gpu->moment.kernel);
  return GPU_STUCK;
}

GpuOutcome watchdog_look(Gpu *gpu, Error *error) {
  GpuOutcome outcome = judge(gpu, error);
  if (outcome != GPU_PAUSED) describe_states(gpu, error);
  return outcome;
}
