/* Functional coverage: the situations at a port that a bench must have brought about. */
#pragma once

#include "tb/cosim/replay/drive.h"

/* Start from {0}. */
typedef struct {
  uint64_t reached; /* a bit for each situation */
  Monitor before;   /* at the start of the cycle */
  PortOut last_out;
} Functional;

void functional_see(Functional *functional, const SchedulerUnit *unit, const Step *step);

/* Prints the figures, and a note for each situation that the policy can meet and has not. */
void functional_report(const Functional *functional, const PortParams *params);
