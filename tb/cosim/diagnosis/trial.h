/* Trials: what would the unit have done, had one register held another value in one step?
 *
 * A value *mends* the failure if every output stays as it was until the failing step, and that step
 * then passes. Many do, since a wrong value in one register can be made up for in another. But two
 * wrong values soon show again, so the trial goes on for some cycles past the failure. */
#pragma once

#include "tb/cosim/diagnosis/history.h"

enum { TRIAL_SEQUEL = 64 }; /* cycles */

typedef enum {
  TRIAL_NO_EFFECT,
  TRIAL_SPOILS, /* an output that was right */
  TRIAL_FEEDS,  /* it changes what was wrong, but the step still fails */
  TRIAL_MENDS,
} TrialEffect;

typedef struct {
  TrialEffect effect;
  unsigned lasts; /* the cycles that then agree with the reference, if there is one */
  PortOut out;    /* in the failing step */
} Trial;

typedef struct Trials Trials;

/* The history must be of a failure, on a variant whose state can be copied. */
Trials *trials_create(const History *history);
void trials_free(Trials *trials);

/* Chooses the step of the trials that follow, which is at most trials_last_step(). */
void trials_seek(Trials *trials, uint64_t step);
uint64_t trials_last_step(const Trials *trials);

uint64_t trials_value(const Trials *trials, const Register *reg); /* as it really was */
Trial trials_try(Trials *trials, const Register *reg, uint64_t value);

uint64_t trials_clocks(const Trials *trials); /* spent on trials so far */
