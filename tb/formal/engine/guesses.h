/* Guesses at invariants, from what the registers do in random runs: that two are equal, that one is
 * always zero, or that it has one bit high, or at most one. They are goals like any other. */
#pragma once

#include "tb/formal/engine/simulation.h"

typedef struct {
  const char *key;  /* its wire's name, whose address tells it from any other */
  Word bits;        /* LIT_NONE where the graph has no use for one */
  uint64_t history; /* a hash of its values; 0 while they have all been 0 */
  Lanes was_zero, had_several;
} Register;

/* An stb_ds map of the graph's named registers. */
Register *guesses_start(const Aig *aig);

/* Looks at a cycle after reset. */
void guesses_observe(Register *registers, const Simulation *simulation);

/* Adds them to the goals, and frees the registers. */
void guesses_add(Register *registers, Goals *goals);
