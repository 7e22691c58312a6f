#include "csim/gpu/untimed.h"

#include "csim/gpu/warming.h"

enum { TURN_INSTRUCTIONS = 1 << 22 }; /* also the stretch between reports of progress */

enum { TOUCHES_AT_A_TIME = 1 << 12 };

static Tracker *warmer_for(Gpu *gpu) {
  Tracker *tracker = xmalloc(sizeof *tracker);
  *tracker = (Tracker){gpu->parts.memory, .touch_limit = TOUCHES_AT_A_TIME,
                       .flush = warming_touch_l2, .context = gpu};
  tracker_clear(tracker);
  return tracker;
}

void untimed_submit(Gpu *gpu, Job job) {
  unsigned resident = job.kernel.occupancy.blocks * gpu->chip.config.gpu_sms;
  job.engine = functional_create(job.run->launch, resident);
  if (job.run->warms) job.run->launch->tracker = job.warmer = warmer_for(gpu);
  if (!gpu->crew && team_size(gpu->team) > 1) gpu->crew = crew_create(gpu->team);
  functional_use_crew(job.engine, gpu->crew);
  arrput(gpu->untimed, job);
}

void untimed_note_change(Gpu *gpu) {
  for (Job *job = gpu->untimed; job < gpu->untimed + arrlenu(gpu->untimed); job++) {
    launch_note_change(job->run->launch);
    job->is_waiting = false;
  }
}

void untimed_end(Gpu *gpu, Job job) {
  KernelRun *run = job.run;
  functional_destroy(job.engine);
  if (run->warms) warming_note_code(gpu, run->launch);
  if (job.warmer) tracker_free(job.warmer);
  free(job.warmer);
  run->launch->tracker = NULL;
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
  warming_empty_l1s(gpu);
  uint64_t changes = launch->changes;
  FunctionalStatus status = functional_run(job.engine, TURN_INSTRUCTIONS);
  if (job.warmer) tracker_flush(job.warmer);
  job.is_waiting = status == FUNCTIONAL_FAULT && launch->fault.kind == FAULT_ENDLESS_WAIT;
  if (status == FUNCTIONAL_FAULT && !job.is_waiting) return GPU_FAULT;

  launch->fault.kind = FAULT_NONE;
  arrdel(gpu->untimed, 0);
  if (launch->changes != changes) untimed_note_change(gpu);
  if (status == FUNCTIONAL_DONE) {
    untimed_end(gpu, job);
    return GPU_DONE;
  }
  arrput(gpu->untimed, job);
  report_progress(gpu);
  return all_wait(gpu, error) ? GPU_WAITING : GPU_PAUSED;
}

void untimed_abandon(Gpu *gpu) {
  for (size_t i = 0; i < arrlenu(gpu->untimed); i++) untimed_end(gpu, gpu->untimed[i]);
  arrfree(gpu->untimed);
}
