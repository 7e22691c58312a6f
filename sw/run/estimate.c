#include "sw/run/estimate.h"

#include <math.h>

#include "base/alloc.h"
#include "base/student.h"

/* Samples cannot show what they have in common: caches that were warmed without timing. */
#define WARMING_ERROR 0.01

void estimate_add(Estimate *estimate, const Record *record) {
  if (record->kind == RECORD_CORRECTION)
    estimate->time += (int64_t)(record->correction.cycles - record->correction.launch_cycles);
  if (record->kind != RECORD_KERNEL) return;
  const KernelRecord *kernel = &record->kernel;
  estimate->launches += kernel->is_estimated;
  estimate->shared_launches += kernel->is_timed && kernel->has_shared;
  if (kernel->is_estimated) estimate->time += (int64_t)(kernel->cycles - kernel->launch_cycles);
  estimate->uncertainty.variance += kernel->uncertainty.variance;
  estimate->uncertainty.doubt += kernel->uncertainty.doubt;
  estimate->uncertainty.strata += kernel->uncertainty.strata;
}

/* The degrees of freedom are Welch and Satterthwaite's. */
CycleRange estimate_range(const Estimate *estimate, uint64_t cycles) {
  double variance = MAX(estimate->uncertainty.variance, 0), doubt = estimate->uncertainty.doubt;
  uint64_t time = (uint64_t)MAX(estimate->time, 0);
  double sampling = student_t(doubt > 0 ? variance * variance / doubt : 1) * sqrt(variance);
  uint64_t margin = (uint64_t)ceil(hypot(sampling, WARMING_ERROR * (double)time));
  return (CycleRange){cycles - MIN(margin, MIN(time, cycles)), cycles + margin};
}
