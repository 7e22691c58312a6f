#include "csim/gpu/timed.h"

#include "base/bits.h"
#include "csim/gpu/notes.h"
#include "csim/gpu/seats.h"
#include "csim/gpu/watchdog.h"
#include "csim/gpu/windows.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"

static void power_on_schedulers(Gpu *gpu) {
  Schedulers *maker = gpu->parts.schedulers;
  Chip *chip = &gpu->chip;
  BlockParams block = config_block_params(&chip->config);
  BlockPort *port = maker ? maker->block(maker, gpu, &block) : block_reference_create(&block);
  gpu->tally.cycle = &gpu->moment.cycle;
  port = tally_block_port(&gpu->tally, port);
  dispatch_attach(&gpu->dispatch, chip, gpu->sms, gpu->books->counters, port);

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
  for (unsigned i = 0; i < block.sms; i++) {
    Site *site = &gpu->sites[i];
    site->tally.cycle = &site->moment.cycle;
    sm_attach(gpu->sms[i], tally_warp_port(&site->tally, ports[i]));
  }
}

void timed_submit(Gpu *gpu, Job job) {
  if (!gpu->dispatch.port) power_on_schedulers(gpu);
  seats_enqueue(gpu, job);
}

/* Runs the SMs that are due, and lowers *next to the first cycle in which one is due again. */
static SmStatus run_sms(Gpu *gpu, uint64_t now, uint64_t *next) {
  FOR_EACH_SM_IN(sm, &gpu->awake) {
    Site *site = &gpu->sites[sm];
    if (site->wake <= now) {
      site->moment.cycle = now;
      SmStatus status = sm_cycle(gpu->sms[sm], now, &site->wake);
      if (arrlenu(site->notes)) notes_pass_on(gpu, site);
      if (status == SM_FAULT) sm_report_fault(gpu->sms[sm]);
      if (status != SM_RUNNING) return status;
      if (site->wake == NEVER) sm_mask_set(&gpu->awake, sm, false);
    }
    *next = MIN(*next, site->wake);
  }
  return SM_RUNNING;
}

/* Runs the moment's cycle and those after it, up to `stop` or until a kernel's stage may have
 * changed. Leaves the moment at the last cycle run, and *next at the next that has work. */
static SmStatus run_cycles(Gpu *gpu, uint64_t stop, uint64_t *next) {
  Chip *chip = &gpu->chip;
  Dispatch *dispatch = &gpu->dispatch;
  for (uint64_t now = gpu->moment.cycle;; gpu->moment.cycle = now) {
    mem_advance(chip->mem, now);
    DispatchResult result = {0};
    if (dispatch->due <= now && !dispatch_cycle(dispatch, now, &result)) return SM_PORT_STOPPED;
    if (result.delivery.seat) {
      sm_take_block(gpu->sms[result.delivery.sm], &result.delivery);
      wake_sm(gpu, result.delivery.sm, now);
    }
    if (result.finished) seats_finish(gpu, result.finished);

    uint64_t due = stop;
    SmStatus status = run_sms(gpu, now, &due);
    if (status != SM_RUNNING) return status;
    if (result.finished) seats_drain(gpu, result.finished);
    due = result.finished ? 0 : MIN(due, MIN(dispatch->due, mem_next_event(chip->mem)));
    *next = now = MAX(due, now + 1);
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
      stop = MIN(stop, gpu->watchdog.next);
      uint64_t level = MIN(stop, gpu->dispatch.next_sample); /* the SMs with the dispatcher */
      bool in_windows = windows_can_run(gpu, level);
      SmStatus status = in_windows ? windows_run(gpu, level)
                                   : run_cycles(gpu, MAX(level, gpu->moment.cycle + 1), &next);
      gpu->is_mid_cycle = !in_windows && status != SM_RUNNING;
      if (status != SM_RUNNING) return status == SM_FAULT ? GPU_FAULT : GPU_STOPPED;
      if (in_windows) continue;
    } else {
      next = run_memory_alone(gpu, stop);
    }
    bool has_ended = seats_end_drained(gpu);
    gpu->moment.cycle = has_ended || gpu->is_interrupted ? gpu->moment.cycle + 1 : next;
    if (has_ended) return GPU_DONE;
  }
  return GPU_PAUSED;
}
