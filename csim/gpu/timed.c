#include "csim/gpu/timed.h"

#include "base/bits.h"
#include "csim/gpu/seats.h"
#include "csim/gpu/watchdog.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"

static Tally *new_tally(Gpu *gpu, unsigned index, unsigned first_sum) {
  gpu->tallies[index] =
      (Tally){.cycle = &gpu->moment.cycle, .sums = &gpu->chip.counters[0].stats[first_sum]};
  return &gpu->tallies[index];
}

static void power_on_schedulers(Gpu *gpu) {
  Schedulers *maker = gpu->parts.schedulers;
  Chip *chip = &gpu->chip;
  BlockParams block = config_block_params(&chip->config);
  BlockPort *port = maker ? maker->block(maker, gpu, &block) : block_reference_create(&block);
  port = tally_block_port(new_tally(gpu, block.sms, PORT_MAX_STATS), port);
  dispatch_attach(&gpu->dispatch, chip, gpu->sms, port);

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

void timed_submit(Gpu *gpu, Job job) {
  if (!gpu->dispatch.port) power_on_schedulers(gpu);
  seats_enqueue(gpu, job);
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

/* Runs the moment's cycle and those after it, up to `stop` or until a kernel's stage may have
 * changed. Leaves the moment at the last cycle run, and *next at the next that has work. */
static SmStatus run_cycles(Gpu *gpu, uint64_t stop, uint64_t *next) {
  Chip *chip = &gpu->chip;
  Dispatch *dispatch = &gpu->dispatch;
  for (uint64_t now = gpu->moment.cycle;; gpu->moment.cycle = now) {
    FOR_EACH_BIT(seat, gpu->running) chip->kernels[seat].launch->clock = now;
    mem_advance(chip->mem, now);
    uint64_t finished = 0;
    if (chip->is_dispatch_due || now == dispatch->next_sample) {
      if (!dispatch_cycle(dispatch, now, &finished)) return SM_PORT_STOPPED;
      if (finished) seats_finish(gpu, finished);
    }

    uint64_t due = MIN(stop, dispatch->next_sample);
    SmStatus status = run_sms(gpu, now, &due);
    if (status != SM_RUNNING) return status;
    if (finished) seats_drain(gpu, finished);
    if (chip->is_dispatch_due || due <= now + 1 || finished) {
      now++;
    } else {
      uint64_t event = mem_next_event(chip->mem);
      now = MAX(MIN(due, event), now + 1);
    }
    *next = now;
    if (now >= stop || gpu->draining || gpu->is_interrupted) return SM_RUNNING;
  }
}

/* With no block left to run, neither the SMs nor the dispatcher are clocked. */
static uint64_t run_memory_alone(Gpu *gpu, uint64_t stop) {
  mem_advance(gpu->chip.mem, gpu->moment.cycle);
  return MAX(MIN(stop, mem_next_event(gpu->chip.mem)), gpu->moment.cycle + 1);
}

GpuOutcome timed_advance(Gpu *gpu, uint64_t until, Error *error) {
  while (gpu->moment.cycle < until && !gpu->is_interrupted) {
    uint64_t admits = seats_admit(gpu), stop = MIN(until, admits), next;
    if (gpu->running) {
      if (gpu->moment.cycle >= gpu->watchdog.next) {
        GpuOutcome outcome = watchdog_look(gpu, error);
        if (outcome != GPU_PAUSED) return outcome;
      }
      SmStatus status = run_cycles(gpu, MIN(stop, gpu->watchdog.next), &next);
      gpu->is_mid_cycle = status != SM_RUNNING;
      if (gpu->is_mid_cycle) return status == SM_FAULT ? GPU_FAULT : GPU_STOPPED;
    } else {
      next = run_memory_alone(gpu, stop);
    }
    bool has_ended = seats_end_drained(gpu);
    gpu->moment.cycle = has_ended || gpu->is_interrupted ? gpu->moment.cycle + 1 : next;
    if (has_ended) return GPU_DONE;
  }
  return GPU_PAUSED;
}
