/* Proves that a mutant answers as the original does: from any power-on state that the two share,
 * with a reset at any moment, and for all inputs that keep the port's promises. An 'x is taken as
 * 0. A user's quiet_o may be low more often in the mutant, since the port allows that. */
#pragma once

#include "tb/cosim/verilator/design.h"

typedef enum {
  EQUIVALENCE_UNKNOWN,
  EQUIVALENCE_IDENTICAL,  /* they are the same gates: the change is to nothing that is built */
  EQUIVALENCE_EACH_CYCLE, /* from any one state, they have the same outputs and the same next */
  EQUIVALENCE_OVER_TIME,  /* only the outputs are the same, or only in states that can be reached */
} Equivalence;

typedef struct {
  unsigned seconds;   /* of the processor, for each of ABC's attempts */
  unsigned rounds;    /* attempts over time, each of which lets more registers differ */
  bool with_promises; /* in those too: they then prove more, but only of a small design */
} EquivalenceEffort;

bool equivalence_prove(const Design *original, const Design *mutant, EquivalenceEffort effort,
                       Equivalence *verdict, Error *error);
