/* Proves that a mutant answers as the original does: from any power-on state that the two share,
 * and with a reset at any moment. An 'x is taken as 0. A user's quiet_o may be low more often in
 * the mutant, since the port allows that. */
#pragma once

#include "tb/cosim/replay/trace.h"
#include "tb/cosim/verilator/design.h"

typedef enum {
  EQUIVALENCE_UNKNOWN,
  EQUIVALENCE_IDENTICAL,  /* they are the same gates: the change is to nothing that is built */
  EQUIVALENCE_EACH_CYCLE, /* from any one state, they have the same outputs and the same next */
  EQUIVALENCE_OVER_TIME,  /* only the outputs are the same, or only in states that can be reached */
  EQUIVALENCE_REFUTED,    /* they differ in a run, from some power-on state */
} Equivalence;

/* For all inputs, and so quickly at any size. It gives one of the first three. */
bool equivalence_in_a_cycle(const Design *original, const Design *mutant, unsigned seconds,
                            Equivalence *verdict, Error *error);

typedef struct {
  double invariants, mutant; /* seconds of the processor; the first are spent once for a design */
} EquivalenceEffort;

/* For all inputs that keep the port's promises. With EQUIVALENCE_REFUTED, `run` gets the run. */
bool equivalence_over_time(const Design *original, const Design *mutant, EquivalenceEffort effort,
                           Equivalence *verdict, Trace *run, Error *error);
