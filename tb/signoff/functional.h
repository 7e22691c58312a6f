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

typedef void SituationVisitor(void *context, const char *description, bool reached);

/* Visits those that the design can meet. One that only some policies can meet counts for a user's
 * design if it was reached. */
void functional_visit(const Functional *functional, const Design *design, SituationVisitor *visit,
                      void *context);
