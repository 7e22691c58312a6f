#include "csim/gpu/timed.h"

#include "base/alloc.h"
#include "base/bits.h"
#include "csim/gpu/watchdog.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"

static void open_ports(Gpu *gpu) {
  Schedulers *maker = gpu->parts.schedulers;
  const GpuConfig *config = &gpu->chip.config;
  if (!gpu->dispatcher) {
    BlockParams params = config_block_params(config);
    gpu->dispatcher = maker ? maker->block(maker, gpu, &params) : block_reference_create(&params);
  }
  WarpParams params = config_warp_params(config);
  for (unsigned i = 0; i < config->gpu_sms; i++) {
    WarpPort *port = maker ? maker->warp(maker, gpu, &params, i) : warp_reference_create(&params);
    sm_begin_kernel(gpu->sms[i], port, gpu->moment.cycle);
  }
}

static void announce_launch(Chip *chip) {
  Dim3 grid = chip->launch->grid;
  chip->dispatch = (BlockIn){.launch = true,
                             .grid_x = grid.x,
                             .grid_y = grid.y,
                             .grid_z = grid.z,
                             .need_warps = chip->occupancy.warps,
                             .need_registers = chip->occupancy.registers,
                             .need_shared = chip->occupancy.shared_bytes};
  for (unsigned i = 0; i < chip->config.gpu_sms; i++) sm_mask_set(&chip->dispatch.ready, i, true);
  /* The port has no input for barriers, so a block that uses many claims more registers. */
  uint32_t blocks = chip->occupancy.blocks;
  if (blocks == warp_barrier_count(chip->config.sm_blocks) / chip->barriers)
    chip->dispatch.need_registers =
        MAX(chip->occupancy.registers, chip->config.sm_registers / blocks);
  chip->is_dispatch_due = true;
}

static void deliver_block(Gpu *gpu, const BlockOut *out, uint64_t now) {
  Chip *chip = &gpu->chip;
  Dim3 grid = chip->launch->grid;
  uint64_t number = ((uint64_t)out->z * grid.y + out->y) * grid.x + out->x;
  sm_mask_set(&chip->dispatch.ready, out->sm, false);
  sm_take_block(gpu->sms[out->sm], number, out->stolen, now);
  chip->counters.blocks++;
  chip->counters.steals += out->stolen;
}

static bool clock_dispatcher(Gpu *gpu, uint64_t now) {
  Chip *chip = &gpu->chip;
  BlockIn *in = &chip->dispatch;
  BlockOut *out = &gpu->dispatched;
  in->done = chip->finished;
  for (unsigned word = 0; word < COUNT_OF(in->done.words); word++)
    FOR_EACH_BIT(i, in->done.words[word]) sm_report_block(gpu->sms[word * 64 + i]);
  if (!gpu->dispatcher->step(gpu->dispatcher, in, out)) return false;

  out->idle &= !in->launch;
  chip->is_dispatch_due =
      !out->quiet || !chip->config.sim_skip || out->valid || in->launch || sm_mask_any(&in->done);
  in->launch = false;
  if (out->valid) deliver_block(gpu, out, now);
  return true;
}

static GpuOutcome run_blocks(Gpu *gpu, uint64_t start, Error *error) {
  Chip *chip = &gpu->chip;
  unsigned sm_count = chip->config.gpu_sms;
  Watchdog watchdog = watchdog_start(gpu, start);
  announce_launch(chip);
  for (uint64_t now = gpu->moment.cycle;;) {
    chip->launch->clock = gpu->moment.cycle = now;
    if (now >= watchdog.next && !watchdog_look(&watchdog, gpu, error)) return GPU_STUCK;
    mem_advance(chip->mem, now);
    if (chip->is_dispatch_due && !clock_dispatcher(gpu, now)) return GPU_STOPPED;
    if (gpu->dispatched.idle) return GPU_DONE;

    uint64_t next = watchdog.next;
    for (unsigned i = 0; i < sm_count; i++) {
      if (chip->wake[i] <= now) {
        SmStatus status = sm_cycle(gpu->sms[i], now);
        if (status != SM_RUNNING) return status == SM_FAULT ? GPU_FAULT : GPU_STOPPED;
      }
      next = MIN(next, chip->wake[i]);
    }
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
  open_ports(gpu);
  mem_advance(chip->mem, start);
  mem_begin_kernel(chip->mem);
  gpu->moment.cycle += chip->config.gpu_launch_cycles;
  GpuOutcome outcome = run_blocks(gpu, start, error);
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
