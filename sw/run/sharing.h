/* How well a run's kernels shared the GPU. */
#pragma once

#include "sw/run/journal.h"

/* Start from {0}. */
typedef struct {
  uint64_t alone_cycles; /* summed over the timed kernels */
  bool lacks_one;        /* of those times */
  double worst_slowdown;

  /* The longest wait among the kernels of the most urgent priority, if some others have another. */
  bool has_urgent;
  uint64_t urgent_wait;

  /* Private. */
  bool has_any;
  int32_t urgent_priority;
} Sharing;

void sharing_add(Sharing *sharing, const KernelRecord *kernel);

/* The kernels' times alone over the GPU's, or 0 if one of them is not known. */
double sharing_throughput(const Sharing *sharing, uint64_t cycles);
