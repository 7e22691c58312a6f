/* k-induction on one goal, such as all the claims of a miter's machine, in one solver. */
#pragma once

#include "tb/formal/engine/budget.h"
#include "tb/formal/engine/goals.h"

typedef struct {
  Goals *goals;    /* the first is to be proved */
  Word invariants; /* are known to hold */
  Word guesses;    /* those that the step needs are proved along with it */
  unsigned first_depth, last_depth;
  Budget budget;
} ClaimsQuestion;

/* Proves the goal, or breaks it, or leaves it open. */
void claims_induct(const ClaimsQuestion *question);
