/* The step of an induction, for one goal: does it follow from the hypotheses?
 *
 * The solver starts with the goal's cone as far back as the cuts, and the small hypotheses that
 * speak of nothing else. It gets another hypothesis, or what lies behind a cut, only when it has
 * found a case that contradicts that. So a large design is proved by its parts. */
#pragma once

#include "tb/formal/engine/sat.h"

typedef struct {
  Lit term;
  size_t goal; /* these two are the caller's own */
  unsigned cycle;
  size_t group;   /* the like of it, in the same cycle, are needed or spared together */
  size_t cost;    /* in gates */
  bool is_likely; /* to be needed */
  bool is_needed; /* set by step_try */
} Hypothesis;

typedef struct {
  const Aig *flat;
  const bool *is_cut; /* of each node */
  Refutation **refutations;
  Lit goal;
  bool knows_likely;      /* and so no others are taken on trial */
  bool may_search;        /* if the likely ones do not suffice; otherwise it is left undecided */
  Hypothesis *hypotheses; /* an stb_ds array */
  int conflicts;
  Budget budget;
} StepQuestion;

/* Start from {0}. It keeps what the solver has learned, for another try with more conflicts. */
typedef struct {
  Sat sat;
  bool has_searched; /* for hypotheses beyond the likely ones */
  Lit *used;         /* the hypotheses that it has been given */
} InductionStep;

/* ANSWER_IMPOSSIBLE means that the goal follows from the hypotheses marked as needed. */
Answer step_try(InductionStep *step, const StepQuestion *question);
void step_free(InductionStep *step);
