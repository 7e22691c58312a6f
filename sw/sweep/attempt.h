/* Doing one run of a sweep: `heddle run`, under observation. */
#pragma once

#include "sw/sweep/job.h"

typedef struct {
  const Sweep *sweep;
  size_t job;
  RunOptions options;
  char *stem;                /* DIR/NAME */
  char *source, *executable; /* of a program that Heddle compiles; NULL if that fails, too */
} Attempt;

/* Compiles the program if need be. Whatever is wrong with it is left for heddle run to explain. */
Attempt attempt_prepare(const Sweep *sweep, size_t job);
void attempt_free(Attempt *attempt);

/* What a receipt's fields of these names would be now. */
Digest attempt_setup(const Attempt *attempt);
Digest attempt_results(const Attempt *attempt);

/* Fills in the receipt's status, failure, inputs and first reading. Fails only if the run cannot be
 * made. */
bool attempt_run(const Attempt *attempt, Receipt *receipt, Error *error);

/* Makes the next perturbed repeat of that run, and adds its reading. If the repeat fails, so has
 * the run, and its log takes the place of the run's. It leaves no other file. */
bool attempt_repeat(const Attempt *attempt, Receipt *receipt, Error *error);
