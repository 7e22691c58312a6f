#include "sw/session/scaling.h"

#include "base/alloc.h"

static uint64_t times(uint64_t count, double factor) {
  return (uint64_t)((double)count * factor + 0.5);
}

/* The slots that did not issue are shared out as the timed launch's were. */
static void scale_stalls(Counters *counters, const Counters *timed, uint64_t slots) {
  uint64_t all = (counters->cycles - counters->launch_cycles) * slots;
  uint64_t left = all - MIN(counters->warp_instructions, all), stalls = timed->stall_idle;
#define WAIT(ID, name, help) stalls += timed->stall_##name;
#include "csim/sm/waits.def"
  double factor = stalls ? (double)left / (double)stalls : 0;
#define WAIT(ID, name, help) \
  left -= counters->stall_##name = MIN(times(timed->stall_##name, factor), left);
#include "csim/sm/waits.def"
  counters->stall_idle = left;
}

void counters_scale(Counters *counters, const Counters *timed, Multiple multiple, uint64_t slots) {
  Counters scaled;
#define COUNTER(name, help) scaled.name = times(timed->name, multiple.work);
#include "csim/counters/counters.def"
  for (size_t i = 0; i < COUNT_OF(scaled.stats); i++)
    scaled.stats[i] = times(timed->stats[i], multiple.time);
  scaled.warp_instructions = counters->warp_instructions;
  scaled.thread_instructions = counters->thread_instructions;
  scaled.blocks = counters->blocks;
  scaled.failed_launches = counters->failed_launches;
  scaled.launch_cycles = timed->launch_cycles * multiple.launches;
  scaled.cycles = scaled.launch_cycles + times(timed->cycles - timed->launch_cycles, multiple.time);
  scale_stalls(&scaled, timed, slots);
  scaled.static_energy_pj =
      times(timed->static_energy_pj, (double)scaled.cycles / (double)MAX(timed->cycles, 1));
  counters_sum_energy(&scaled);
  *counters = scaled;
}
