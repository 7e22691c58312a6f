/* The counters of untimed launches, from those of a timed one like them. */
#pragma once

#include "csim/counters/counters.h"

/* Launches, as multiples of the timed one. */
typedef struct {
  uint64_t launches;
  double time; /* without launch overhead */
  double work;
} Multiple;

/* Keeps what the functional engine counts, and replaces the rest. The GPU has `slots` in all. */
void counters_scale(Counters *counters, const Counters *timed, Multiple multiple, uint64_t slots);
