#include "csim/gpu/timed.h"

#include "base/alloc.h"
#include "base/bits.h"
#include "csim/gpu/watchdog.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"

static Tally *new_tally(Gpu *gpu, unsigned index, unsigned first_sum) {
  gpu->tallies[index] =
      (Tally){.cycle = &gpu->moment.cycle, .sums = &gpu->chip.counters.stats[first_sum]};
  return &gpu->tallies[index];
}

static void power_on_schedulers(Gpu *gpu) {
  Schedulers *maker = gpu->parts.schedulers;
  Chip *chip = &gpu->chip;
  BlockParams block = config_block_params(&chip->config);
  gpu->dispatch = (Dispatch){.chip = chip, .sms = gpu->sms};
  BlockPort *port = maker ? maker->block(maker, gpu, &block) : block_reference_create(&block);
  gpu->dispatch.port = tally_block_port(new_tally(gpu, block.sms, PORT_MAX_STATS), port);

  WarpParams warp = config_warp_params(&chip->config);
  WarpPort *ports[BLOCK_MAX_SMS];
  InputSet reads = 0;
  for (unsigned i = 0; i < block.sms; i++) {
    ports[i] = maker ? maker->warp(maker, gpu, &warp, i) : warp_reference_create(&warp);
    reads |= ports[i]->reads;
  }
  Signals inputs, outputs;
  warp_signals(&warp, &inputs, &outputs);
  chip->warp_reads = signals_keep(&inputs, reads);
  inputs_lay_out(&chip->warp_layout, &inputs);
  for (unsigned i = 0; i < block.sms; i++)
    sm_attach(gpu->sms[i], tally_warp_port(new_tally(gpu, i, 0), ports[i]));
}

static GpuOutcome run_last_cycle(Gpu *gpu) {
  for (unsigned i = 0; i < gpu->chip.config.gpu_sms; i++)
    if (sm_last_cycle(gpu->sms[i], gpu->moment.cycle) != SM_RUNNING) return GPU_STOPPED;
  return GPU_DONE;
}

/* Runs the SMs that are due, and lowers *next to the first cycle in which one is due again. */
static SmStatus run_sms(Gpu *gpu, uint64_t now, uint64_t *next) {
  Chip *chip = &gpu->chip;
  for (unsigned word = 0; 64 * word < chip->config.gpu_sms; word++)
    FOR_EACH_BIT(place, chip->awake.words[word]) {
      unsigned i = 64 * word + place;
      if (chip->wake[i] <= now) {
        SmStatus status = sm_cycle(gpu->sms[i], now);
        if (status != SM_RUNNING) return status;
        if (chip->wake[i] == NEVER) sm_mask_set(&chip->awake, i, false);
      }
      *next = MIN(*next, chip->wake[i]);
    }
  return SM_RUNNING;
}

static GpuOutcome run_blocks(Gpu *gpu, uint64_t start, Error *error) {
  Chip *chip = &gpu->chip;
  Watchdog watchdog = watchdog_start(gpu, start);
  Dispatch *dispatch = &gpu->dispatch;
  dispatch_launch(dispatch, gpu->moment.cycle);
  for (uint64_t now = gpu->moment.cycle;;) {
    chip->launch->clock = gpu->moment.cycle = now;
    if (now >= watchdog.next && !watchdog_look(&watchdog, gpu, error)) return GPU_STUCK;
    mem_advance(chip->mem, now);
    if (chip->is_dispatch_due || now == dispatch->next_sample) {
      if (!dispatch_cycle(dispatch, now)) return GPU_STOPPED;
      if (dispatch->out.idle) return run_last_cycle(gpu);
    }

    uint64_t next = MIN(watchdog.next, dispatch->next_sample);
    SmStatus status = run_sms(gpu, now, &next);
    if (status != SM_RUNNING) return status == SM_FAULT ? GPU_FAULT : GPU_STOPPED;
    if (chip->is_dispatch_due || next <= now + 1) {
      now++;
    } else {
      uint64_t event = mem_next_event(chip->mem);
      now = MAX(MIN(next, event), now + 1);
    }
  }
}

static void drain_memory(Gpu *gpu) {
  Mem *mem = gpu->chip.mem;
  mem_drain(mem);
  for (uint64_t next; (next = mem_next_event(mem)) != MEM_NEVER;) {
    gpu->moment.cycle = MAX(gpu->moment.cycle, next);
    mem_advance(mem, gpu->moment.cycle);
  }
}

GpuOutcome timed_run(Gpu *gpu, Error *error) {
  Chip *chip = &gpu->chip;
  uint64_t start = gpu->moment.cycle;
  if (!gpu->dispatch.port) power_on_schedulers(gpu);
  uint64_t launched = start + chip->config.gpu_launch_cycles, limit = gpu->parts.max_cycles;
  if (limit) launched = MIN(launched, MAX(limit, start));
  chip->counters.launch_cycles = launched - start;
  for (unsigned i = 0; i < chip->config.gpu_sms; i++) sm_begin_kernel(gpu->sms[i], launched);
  mem_advance(chip->mem, start);
  mem_begin_kernel(chip->mem);
  mem_set_shared(chip->mem, chip->occupancy.blocks * chip->occupancy.shared_bytes);
  gpu->moment.cycle = launched;
  GpuOutcome outcome = run_blocks(gpu, start, error);
  for (unsigned i = 0; i <= chip->config.gpu_sms; i++)
    tally_stop(&gpu->tallies[i], gpu->moment.cycle + (outcome != GPU_STUCK));
  if (outcome == GPU_DONE)
    drain_memory(gpu);
  else
    mem_abandon(chip->mem);

  if (outcome != GPU_STUCK) gpu->moment.cycle++; /* a look comes before its cycle runs */
  uint64_t end = gpu->moment.cycle;
  for (unsigned i = 0; i < chip->config.gpu_sms; i++) sm_end_kernel(gpu->sms[i], end);
  chip->counters.cycles = end - start;
  chip->counters.warp_instructions = chip->launch->warp_instructions;
  chip->counters.thread_instructions = chip->launch->thread_instructions;
  mem_end_kernel(chip->mem, end - start);
  return outcome;
}
