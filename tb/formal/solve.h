/* Sets the engines on a model's goals, the cheapest first: random runs, induction, and for what is
 * left, bounded search and PDR. A goal that was hard to prove is remembered in the cache, by its
 * cone. */
#pragma once

#include "tb/formal/engine/budget.h"
#include "tb/formal/model.h"
#include "tb/formal/options.h"

bool model_solve(Model *model, Budget budget, const ProofOptions *options, Error *error);
