/* What is known to hold of a design in every run: those of its lemmas, its assertions and its
 * port's rules that induction proves. */
#pragma once

#include "tb/formal/engine/budget.h"
#include "tb/formal/model.h"

/* Sets the state of the model's goals to GOAL_PROVED, or else leaves them open. The result is kept
 * in the cache, so the first of a design's mutants pays for all. It fails if a premise of the
 * harness stays open. */
bool invariants_prove(Model *model, double seconds, Error *error);
