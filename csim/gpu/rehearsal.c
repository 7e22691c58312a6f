#include "csim/rehearsal.h"

#include <string.h>

#include <assert.h>
#include "csim/gpu/untimed.h"
#include "csim/gpu/warming.h"

enum {
  MOST_INSTRUCTIONS = 1 << 24, /* nothing reports progress meanwhile */
  UNDO_WORDS = 2 << 20,
  TOUCHES = 1 << 19,
  MOST_TEXT_BYTES = 1 << 20,
  LINES_FOR_A_PROBE = 8
};

/* What a rehearsal would lose. */
struct Stage {
  Tracker tracker;
  Launch launch;
  BranchCount *branches; /* stb_ds arrays */
  char *text;
};

void stage_destroy(Stage *stage) {
  if (!stage) return;
  tracker_free(&stage->tracker);
  arrfree(stage->branches);
  arrfree(stage->text);
  free(stage);
}

static void hold_text(void *context, const char *text, size_t length) {
  Stage *stage = context;
  if (arrlenu(stage->text) + length > MOST_TEXT_BYTES)
    stage->tracker.state = TRACKER_FULL;
  else if (length)
    memcpy(arraddnptr(stage->text, length), text, length);
}

static void set_stage(Stage *stage, Launch *launch) {
  const Kernel *kernel = launch->kernel;
  stage->launch = *launch;
  arrsetlen(stage->branches, kernel->op_count);
  memcpy(stage->branches, kernel->branches, kernel->op_count * sizeof(BranchCount));
  arrsetlen(stage->text, 0);
  tracker_clear(&stage->tracker);
  stage->tracker.memory = launch->memory;
  stage->tracker.undo_limit = UNDO_WORDS;
  stage->tracker.touch_limit = TOUCHES;
  launch->tracker = &stage->tracker;
  launch->context = stage;
  launch->print = hold_text;
  launch->gather = NULL; /* memory is up to date, and the L1s must stay as they are */
}

static uint64_t estimate_misses(const Gpu *gpu, const Tracker *tracker) {
  uint64_t misses = 0;
  for (const Touch *touch = tracker->touches; touch < tracker->touches + tracker->touch_count;
       touch++) {
    uint32_t hash = (uint32_t)(*touch / ACCESS_LINE_BYTES) * 0x9e3779b9U;
    if (hash < UINT32_MAX / LINES_FOR_A_PROBE && !(*touch & TOUCH_WRITES))
      misses += !mem_l2_holds(gpu->chip.mem, touch_line(*touch));
  }
  return misses * LINES_FOR_A_PROBE;
}

Rehearsal gpu_rehearse(Gpu *gpu, KernelRun *run, LaunchWork *work) {
  Launch *launch = run->launch;
  if (launch->kernel->is_exclusive || launch->is_watched) return REHEARSAL_IMPOSSIBLE;
  run->timed = run->warms = false;
  gpu_submit(gpu, run, &(Error){0});
  assert(arrlenu(gpu->untimed) == 1 && gpu->untimed->run == run); /* admitted, and alone */
  if (!gpu->stage) gpu->stage = xcalloc(1, sizeof(Stage));
  const Tracker *tracker = &gpu->stage->tracker;
  set_stage(gpu->stage, launch);
  if (gpu->has_cached) mem_host(gpu->chip.mem, MEM_HOST_READ, 0, MEM_UNBACKED);
  FunctionalStatus status = functional_run(gpu->untimed->engine, MOST_INSTRUCTIONS);
  Rehearsal outcome = launch->fault.kind || launch->has_read_clock  ? REHEARSAL_UNFINISHED
                      : status != FUNCTIONAL_DONE || tracker->state ? REHEARSAL_IMPOSSIBLE
                                                                    : REHEARSED;
  if (outcome == REHEARSED)
    *work = (LaunchWork){dim3_count(launch->grid), launch->warp_instructions, tracker->requests,
                         tracker->longest, estimate_misses(gpu, tracker)};
  else
    gpu_undo(gpu);
  return outcome;
}

void gpu_keep(Gpu *gpu) {
  Stage *stage = gpu->stage;
  Job job = arrpop(gpu->untimed);
  Launch *launch = job.run->launch;
  launch->context = stage->launch.context;
  launch->print = stage->launch.print;
  if (launch->print && arrlenu(stage->text))
    launch->print(launch->context, stage->text, arrlenu(stage->text));
  if (gpu->has_cached) { /* the L1s write back what they own, over newer values */
    tracker_keep_present(&stage->tracker);
    warming_empty_l1s(gpu);
    tracker_undo(&stage->tracker);
  }
  warming_touch_l2(gpu, stage->tracker.touches, stage->tracker.touch_count);
  warming_note_code(gpu, launch);
  untimed_end(gpu, job);
}

void gpu_undo(Gpu *gpu) {
  Stage *stage = gpu->stage;
  Job job = arrpop(gpu->untimed);
  Launch *launch = job.run->launch;
  functional_destroy(job.engine);
  tracker_undo(&stage->tracker);
  *launch = stage->launch;
  memcpy(launch->kernel->branches, stage->branches, arrlenu(stage->branches) * sizeof(BranchCount));
}

bool gpu_l1s_outlive_kernels(const Gpu *gpu) { return mem_l1s_outlive_kernels(gpu->chip.mem); }
