/* Property-directed reachability, by ABC, which looks for an invariant of its own. */
#pragma once

#include "tb/formal/engine/budget.h"
#include "tb/formal/engine/goals.h"

/* Proves an open goal, or breaks it, or leaves it open. Fails only if ABC cannot run. */
bool pdr_goal(const Goals *goals, Goal *goal, Budget budget, Error *error);
