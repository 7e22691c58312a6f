/* Bounded model checking: looks at every run from power-on, a cycle longer each time. */
#pragma once

#include "tb/formal/engine/goals.h"
#include "tb/formal/engine/sat.h"
#include "tb/formal/engine/unrolling.h"

/* Raises an open goal's `cycles` to those given, and returns true; or breaks it, or gives up. The
 * unrolling is one from power-on, the solver is on that, and `conflicts` are allowed for each
 * cycle. */
bool search_goal(const Goals *goals, Unrolling *runs, Sat *sat, Goal *goal, unsigned cycles,
                 int conflicts, Budget budget);

/* Takes some goals, given in an stb_ds array, as deep as the budget allows. */
void search_goals(const Goals *goals, Goal **chosen, Budget budget);
