/* Runs the launches of a sampled run that have the GPU to themselves: timed, or on the functional
 * engine with estimated counters. strata.h has the statistics. */
#pragma once

#include "sw/session/strata.h"

typedef struct LaunchSampler LaunchSampler;

LaunchSampler *launch_sampler_create(const GpuConfig *config);
void launch_sampler_destroy(LaunchSampler *sampler);

typedef enum {
  CHOICE_NONE,    /* it is timed, and takes no part in sampling */
  CHOICE_TIMED,   /* the caller is to submit these two, as the run now says */
  CHOICE_UNTIMED, /* it could not be rehearsed, so it was judged by the one before it */
  CHOICE_DONE     /* it has run, and gpu_advance will hand it back */
} ChoiceKind;

typedef struct {
  ChoiceKind kind;
  Candidate candidate;
  bool is_blind; /* of its work, only the blocks and the instructions are known */
} SampleChoice;

/* For a run that the GPU admits and would time, while it holds no other. */
SampleChoice launch_sampler_choose(LaunchSampler *sampler, Gpu *gpu, KernelRun *run);

/* For a chosen run that has ended: an untimed one gets its counters, and a timed one that was
 * alone gives a correction of earlier ones'. */
Uncertainty launch_sampler_learn(LaunchSampler *sampler, SampleChoice *choice, KernelRun *run,
                                 Counters *correction);

/* The run's time depends on more than itself: it shared the GPU, waited, or read the clock. So the
 * next few like it are timed. */
void launch_sampler_distrust(LaunchSampler *sampler, const KernelRun *run);
