/* A graph over several cycles, as one with no registers. */
#pragma once

#include "tb/formal/circuit/aig.h"

typedef Lit Term; /* a literal of `flat`: the value of one of the graph's in one cycle */

/* The arrays are stb_ds's. */
typedef struct {
  const Aig *aig;
  Lit running;
  Aig flat;
  Term **cycles; /* each node's term, or LIT_NONE */
  Term *unreset; /* the registers' values in cycle 0, where those are free */
} Unrolling;

/* With LIT_NONE for `running`, cycle 0 is that of power-on. Otherwise it is any cycle in which that
 * register is high, and the others may hold anything. */
void unrolling_start(Unrolling *unrolling, const Aig *aig, Lit running);
void unrolling_free(Unrolling *unrolling);

Term unrolling_term(Unrolling *unrolling, Lit lit, unsigned cycle);
