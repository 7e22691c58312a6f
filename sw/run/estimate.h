/* How sure a sampled run's cycles are. */
#pragma once

#include "sw/run/journal.h"

#define ESTIMATE_CONFIDENCE 0.95

/* Start from {0}. */
typedef struct {
  uint64_t launches;        /* that were estimated */
  uint64_t shared_launches; /* that had to be timed, since they ran beside others */
  int64_t time;             /* the former's cycles, without launch overhead */
  Uncertainty uncertainty;
} Estimate;

void estimate_add(Estimate *estimate, const Record *record);

typedef struct {
  uint64_t low, high;
} CycleRange;

/* The interval round the run's cycles. */
CycleRange estimate_range(const Estimate *estimate, uint64_t cycles);
