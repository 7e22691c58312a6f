#include "sw/session/sampler.h"

#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"

enum { DISTRUSTED_LAUNCHES = 4, BLIND_LAUNCHES = 32 };

/* What is known of a family's ways. */
typedef struct {
  uint64_t key;
  unsigned distrusted, blind; /* launches to come */
  LaunchWork last_blind;
} Habits;

struct LaunchSampler {
  Strata *strata;
  Habits *habits; /* stb_ds map */
};

LaunchSampler *launch_sampler_create(const GpuConfig *config) {
  LaunchSampler *sampler = xcalloc(1, sizeof *sampler);
  sampler->strata = strata_create(config, 1 + (uint64_t)config->noise_seed);
  return sampler;
}

void launch_sampler_destroy(LaunchSampler *sampler) {
  if (!sampler) return;
  strata_destroy(sampler->strata);
  hmfree(sampler->habits);
  free(sampler);
}

/* Its key is odd. The launches that were not rehearsed are a family apart, with the key doubled. */
static Habits *habits_of(LaunchSampler *sampler, const KernelRun *run) {
  const Kernel *kernel = run->launch->kernel;
  uint64_t shape[] = {(dim3_count(run->launch->block) + 31) / 32, run->blocks_per_sm,
                      kernel->op_count};
  uint64_t key =
      XXH3_64bits_withSeed(kernel->name, strlen(kernel->name), XXH3_64bits(shape, sizeof shape)) |
      1;
  if (hmgeti(sampler->habits, key) < 0) hmputs(sampler->habits, ((Habits){.key = key}));
  return hmgetp(sampler->habits, key);
}

void launch_sampler_distrust(LaunchSampler *sampler, const KernelRun *run) {
  habits_of(sampler, run)->distrusted = DISTRUSTED_LAUNCHES;
}

static LaunchWork guess_work(const Habits *habits, const Launch *launch) {
  LaunchWork last = habits->last_blind;
  uint64_t blocks = dim3_count(launch->grid);
  return (LaunchWork){blocks,
                      .instructions = last.blocks ? last.instructions / last.blocks * blocks : 0};
}

static SampleChoice choose(LaunchSampler *sampler, Gpu *gpu, KernelRun *run) {
  Habits *habits = habits_of(sampler, run);
  if (habits->distrusted) {
    habits->distrusted--;
    return (SampleChoice){CHOICE_NONE};
  }
  Candidate candidate = {habits->key, .needs_warm_up = gpu_l1s_outlive_kernels(gpu)};
  switch (habits->blind ? REHEARSAL_IMPOSSIBLE : gpu_rehearse(gpu, run, &candidate.work)) {
    case REHEARSAL_UNFINISHED: return (SampleChoice){CHOICE_NONE};
    case REHEARSAL_IMPOSSIBLE:
      habits->blind = habits->blind ? habits->blind - 1 : BLIND_LAUNCHES;
      candidate.family *= 2;
      candidate.work = guess_work(habits, run->launch);
      return (SampleChoice){
          strata_want_timed(sampler->strata, &candidate) ? CHOICE_TIMED : CHOICE_UNTIMED, candidate,
          .is_blind = true};
    case REHEARSED: break;
  }
  bool is_wanted = strata_want_timed(sampler->strata, &candidate);
  (is_wanted ? gpu_undo : gpu_keep)(gpu);
  return (SampleChoice){is_wanted ? CHOICE_TIMED : CHOICE_DONE, .candidate = candidate};
}

SampleChoice launch_sampler_choose(LaunchSampler *sampler, Gpu *gpu, KernelRun *run) {
  SampleChoice choice = choose(sampler, gpu, run);
  run->timed = choice.kind == CHOICE_NONE || choice.kind == CHOICE_TIMED;
  run->warms = choice.kind == CHOICE_UNTIMED;
  return choice;
}

Uncertainty launch_sampler_learn(LaunchSampler *sampler, SampleChoice *choice, KernelRun *run,
                                 Counters *correction) {
  Candidate *candidate = &choice->candidate;
  if (choice->is_blind) {
    candidate->work.instructions = run->counters.warp_instructions;
    habits_of(sampler, run)->last_blind = candidate->work;
  }
  return run->timed ? strata_add_timed(sampler->strata, candidate, &run->counters, correction)
                    : strata_add_untimed(sampler->strata, candidate, &run->counters);
}
