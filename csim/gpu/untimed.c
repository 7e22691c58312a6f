#include "csim/gpu/untimed.h"

enum { TURN_INSTRUCTIONS = 1 << 22 }; /* also the stretch between reports of progress */

void untimed_submit(Gpu *gpu, Job job) {
  unsigned resident = job.kernel.occupancy.blocks * gpu->chip.config.gpu_sms;
  job.engine = functional_create(job.run->launch, resident);
  arrput(gpu->untimed, job);
}

void untimed_note_change(Gpu *gpu) {
  for (Job *job = gpu->untimed; job < gpu->untimed + arrlenu(gpu->untimed); job++) {
    launch_note_change(job->run->launch);
    job->is_waiting = false;
  }
}

static void end_job(Gpu *gpu, Job job) {
  KernelRun *run = job.run;
  functional_destroy(job.engine);
  run->first_block = run->start;
  run->end = gpu->moment.cycle;
  run->counters = (Counters){.warp_instructions = run->launch->warp_instructions,
                             .thread_instructions = run->launch->thread_instructions,
                             .blocks = dim3_count(run->launch->grid)};
  arrput(gpu->ended, job);
}

static void report_progress(const Gpu *gpu) {
  const Observer *observer = gpu->chip.observer;
  uint64_t instructions = 0;
  for (size_t i = 0; i < arrlenu(gpu->untimed); i++)
    instructions += gpu->untimed[i].run->launch->warp_instructions;
  if (observer && observer->progress) observer->progress(observer->context, 0, instructions);
}

static bool all_wait(const Gpu *gpu, Error *error) {
  for (size_t i = 0; i < arrlenu(gpu->untimed); i++)
    if (!gpu->untimed[i].is_waiting) return false;
  fail_with(error, STATUS_STUCK, "%s", gpu->untimed[0].run->launch->fault.text);
  for (size_t i = 1; i < arrlenu(gpu->untimed); i++)
    error_append(error, "\n%s", gpu->untimed[i].run->launch->fault.text);
  return true;
}

GpuOutcome untimed_advance(Gpu *gpu, Error *error) {
  Job job = gpu->untimed[0];
  Launch *launch = job.run->launch;
  gpu->moment.launch = launch->number;
  gpu->moment.kernel = launch->kernel->name;
  mem_host(gpu->chip.mem, MEM_HOST_TAKE, 0, MEM_UNBACKED);
  uint64_t changes = launch->changes;
  FunctionalStatus status = functional_run(job.engine, TURN_INSTRUCTIONS);
  job.is_waiting = status == FUNCTIONAL_FAULT && launch->fault.kind == FAULT_ENDLESS_WAIT;
  if (status == FUNCTIONAL_FAULT && !job.is_waiting) return GPU_FAULT;

  launch->fault.kind = FAULT_NONE;
  arrdel(gpu->untimed, 0);
  if (launch->changes != changes) untimed_note_change(gpu);
  if (status == FUNCTIONAL_DONE) {
    end_job(gpu, job);
    return GPU_DONE;
  }
  arrput(gpu->untimed, job);
  report_progress(gpu);
  return all_wait(gpu, error) ? GPU_WAITING : GPU_PAUSED;
}

void untimed_abandon(Gpu *gpu) {
  for (size_t i = 0; i < arrlenu(gpu->untimed); i++) end_job(gpu, gpu->untimed[i]);
  arrfree(gpu->untimed);
}
