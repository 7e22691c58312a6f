#include "csim/gpu/seats.h"

#include "base/bits.h"
#include "csim/gpu/books.h"
#include "csim/gpu/watchdog.h"

#define FOR_EACH_SM(sm, gpu) \
  for (Sm **sm = (gpu)->sms; sm < (gpu)->sms + (gpu)->chip.config.gpu_sms; sm++)

static uint32_t shared_need(const ChipKernel *kernel) {
  return kernel->occupancy.blocks * kernel->occupancy.shared_bytes;
}

/* The most that an SM can be asked for by the kernels under way. */
static uint32_t most_shared_need(const Gpu *gpu, uint32_t most) {
  FOR_EACH_BIT(seat, gpu->running) most = MAX(most, shared_need(&gpu->seats[seat].kernel));
  for (size_t i = 0; i < arrlenu(gpu->queue); i++)
    most = MAX(most, shared_need(&gpu->queue[i].kernel));
  return most;
}

void seats_enqueue(Gpu *gpu, Job job) {
  Chip *chip = &gpu->chip;
  uint64_t now = gpu->moment.cycle, limit = gpu->parts.max_cycles;
  job.launched = now + chip->config.gpu_launch_cycles;
  if (limit) job.launched = MIN(job.launched, MAX(limit, now));
  if (holds_timed_kernel(gpu)) {
    mem_join_kernel(chip->mem, most_shared_need(gpu, shared_need(&job.kernel)));
  } else {
    gpu->counted_to = now;
    books_take_counters(gpu, 0, &(Counters){0});
    mem_advance(chip->mem, now);
    mem_begin_kernel(chip->mem);
    mem_set_shared(chip->mem, shared_need(&job.kernel));
  }
  arrput(gpu->queue, job);
}

static void show_newest(Gpu *gpu) {
  const Launch *newest = NULL;
  FOR_EACH_BIT(seat, gpu->running) {
    const Launch *launch = gpu->seats[seat].run->launch;
    if (!newest || launch->number > newest->number) newest = launch;
  }
  if (!newest) return;
  gpu->moment.launch = newest->number;
  gpu->moment.kernel = newest->kernel->name;
  for (unsigned sm = 0; sm < gpu->chip.config.gpu_sms; sm++) gpu->sites[sm].moment = gpu->moment;
}

static void wake_all(Gpu *gpu) {
  for (unsigned sm = 0; sm < gpu->chip.config.gpu_sms; sm++) wake_sm(gpu, sm, gpu->moment.cycle);
}

static void take_seat(Gpu *gpu, unsigned seat, Job job) {
  Chip *chip = &gpu->chip;
  uint64_t now = gpu->moment.cycle;
  if (taken_seats(gpu)) {
    gpu->has_overlapped = true;
  } else {
    gpu->books->counters[0].launch_cycles += now - gpu->counted_to;
    FOR_EACH_SM(sm, gpu) sm_start_counting(*sm, now);
  }
  if (!gpu->running) {
    FOR_EACH_SM(sm, gpu) sm_start_running(*sm);
    dispatch_start_running(&gpu->dispatch, now);
    watchdog_start(gpu);
  }
  gpu->seats[seat] = job;
  gpu->running |= bit(seat);
  chip->kernels[seat] = job.kernel;
  chip->kernels[seat].plans = plan_kernel(&chip->config, job.run->launch->kernel);
  dispatch_launch(&gpu->dispatch, seat, job.run);
  chip->running_ids |= (uint16_t)bit(chip->kernels[seat].id);
  FOR_EACH_SM(sm, gpu) sm_begin_kernel(*sm);
  wake_all(gpu);
  show_newest(gpu);
}

uint64_t seats_admit(Gpu *gpu) {
  uint64_t now = gpu->moment.cycle, next = NEVER;
  if (gpu->dispatch.in.launch) return now + 1;
  uint64_t free_seats = ~taken_seats(gpu) & bits_below(CHIP_SEATS) & ~bit(0);
  bool is_open = dispatch_is_open(&gpu->dispatch);
  Job *best = NULL;
  for (Job *job = gpu->queue; job < gpu->queue + arrlenu(gpu->queue); job++) {
    if (job->launched > now)
      next = MIN(next, job->launched);
    else if (!is_open)
      job->run->was_held |= gpu->dispatch.takes_one_kernel;
    else if (!best || job->run->priority > best->run->priority)
      best = job;
  }
  if (!best || !free_seats) return next;
  take_seat(gpu, bits_first(free_seats), *best);
  size_t place = (size_t)(best - gpu->queue);
  arrdel(gpu->queue, place);
  return arrlenu(gpu->queue) ? now + 1 : NEVER;
}

static void stop_tallies(Gpu *gpu, uint64_t end) {
  for (unsigned sm = 0; sm < gpu->chip.config.gpu_sms; sm++) tally_stop(&gpu->sites[sm].tally, end);
  tally_stop(&gpu->tally, MAX(end, gpu->tally.since)); /* it may have run ahead of a failure */
}

static void take_tallies(Gpu *gpu, Counters *total) {
  for (unsigned sm = 0; sm < gpu->chip.config.gpu_sms; sm++)
    tally_take(&gpu->sites[sm].tally, total->stats);
  tally_take(&gpu->tally, total->stats + PORT_MAX_STATS);
}

void seats_finish(Gpu *gpu, uint64_t seats) {
  FOR_EACH_BIT(seat, seats) gpu->chip.running_ids &= (uint16_t)~bit(gpu->chip.kernels[seat].id);
  FOR_EACH_SM(sm, gpu) sm_finish_kernel(*sm);
  wake_all(gpu);
  FOR_EACH_BIT(seat, gpu->running & ~seats) launch_note_change(gpu->seats[seat].run->launch);
}

void seats_drain(Gpu *gpu, uint64_t seats) {
  Chip *chip = &gpu->chip;
  gpu->running &= ~seats;
  gpu->draining |= seats;
  if (!gpu->running) stop_tallies(gpu, gpu->moment.cycle + 1);
  FOR_EACH_BIT(seat, seats)
    FOR_EACH_SM_IN(sm, &chip->kernels[seat].sms)
      chip->kernels[seat].flushes += !sm_flush_kernel(gpu->sms[sm], seat);
  mem_advance(chip->mem, gpu->moment.cycle);
  show_newest(gpu);
}

static void end_job(Gpu *gpu, Job job, uint64_t end) {
  KernelRun *run = job.run;
  books_take_counters(gpu, 0, &run->counters);
  take_tallies(gpu, &run->counters);
  run->counters.cycles = end - gpu->counted_to;
  run->counters.warp_instructions = run->launch->warp_instructions;
  run->counters.thread_instructions = run->launch->thread_instructions;
  mem_add_energy(&gpu->chip.config, &run->counters);
  run->parallel_seconds = gpu->parallel_seconds;
  gpu->parallel_seconds = 0;
  run->end = gpu->counted_to = end;
  arrput(gpu->ended, job);
}

static void leave_seat(Gpu *gpu, unsigned seat, uint64_t end) {
  Job job = gpu->seats[seat];
  FOR_EACH_SM(sm, gpu) sm_end_kernel(*sm, seat, end);
  gpu->running &= ~bit(seat);
  gpu->draining &= ~bit(seat);
  job.run->first_block = MIN(gpu->chip.kernels[seat].first_block, end);
  books_take_counters(gpu, seat, &job.run->counters);
  books_close(gpu, seat, job.profile);
  launch_end_parts(job.run->launch);
  free(gpu->chip.kernels[seat].plans);
  if (gpu->has_overlapped && !taken_seats(gpu)) { /* traffic that outlived its kernel */
    for (unsigned other = 1; other < CHIP_SEATS; other++)
      books_take_counters(gpu, other, &job.run->counters);
    gpu->has_overlapped = false;
  }
  end_job(gpu, job, end);
}

/* The last kernel waits for all traffic, since the clock stops with it. */
bool seats_end_drained(Gpu *gpu) {
  uint64_t before = gpu->draining;
  FOR_EACH_BIT(seat, before) {
    bool is_last = taken_seats(gpu) == bit(seat);
    if (is_last ? mem_next_event(gpu->chip.mem) == MEM_NEVER : !gpu->chip.kernels[seat].flushes)
      leave_seat(gpu, seat, gpu->moment.cycle + 1);
  }
  return gpu->draining != before;
}

void seats_abandon(Gpu *gpu) {
  if (!holds_timed_kernel(gpu)) return;
  uint64_t end = gpu->moment.cycle += gpu->is_mid_cycle;
  if (gpu->running) stop_tallies(gpu, end);
  if (!taken_seats(gpu)) gpu->books->counters[0].launch_cycles += end - gpu->counted_to;
  mem_abandon(gpu->chip.mem);
  FOR_EACH_BIT(seat, taken_seats(gpu)) leave_seat(gpu, seat, end);
  for (size_t i = 0; i < arrlenu(gpu->queue); i++) {
    gpu->queue[i].run->first_block = end;
    end_job(gpu, gpu->queue[i], end);
  }
  arrfree(gpu->queue);
}
