/* Which launches a sampled run times, and what it takes the others to cost. docs/sampling.md states
 * the method.
 *
 * The launches of a family are sorted into strata by their work. A stratum's launches are cut into
 * stretches in the order of their coming, and one of each, drawn at random, is timed and stands for
 * the rest. Until it has come they are told the previous stretch's cost, which is
 * then corrected. */
#pragma once

#include "csim/rehearsal.h"
#include "sw/run/journal.h"

typedef struct Strata Strata;

Strata *strata_create(const GpuConfig *config, uint64_t seed);
void strata_destroy(Strata *strata);

/* Launches have the same `family` if they have the same code and take the same room. It is
 * not 0. */
typedef struct {
  uint64_t family;
  LaunchWork work;
  bool needs_warm_up; /* by timed launches, before it can stand for others */
} Candidate;

bool strata_want_timed(const Strata *strata, const Candidate *candidate);

/* For a launch that was timed alone. `correction` is to be added to the run's counters,
 * modulo 2⁶⁴. */
Uncertainty strata_add_timed(Strata *strata, const Candidate *candidate, const Counters *counters,
                             Counters *correction);

/* For one that was not, of a family that has been timed. It fills in the rest of its counters. */
Uncertainty strata_add_untimed(Strata *strata, const Candidate *candidate, Counters *counters);
