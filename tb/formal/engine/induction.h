/* Mutual k-induction. A goal passes if it holds after any k cycles in which all the goals held, and
 * in the first k cycles from reset. One that fails at every depth is set aside, and those that
 * relied on it are tried again. Goals that pass and rely only on each other are proved.
 *
 * So a false or useless goal costs only time, and may be a mere guess. A state from which a step
 * fails may be out of reach, and never breaks a goal. */
#pragma once

#include "tb/formal/engine/budget.h"
#include "tb/formal/engine/goals.h"
#include "tb/formal/engine/hints.h"

/* Works on the open goals. In the last cycle of its step, each may rely on those of an earlier
 * kind, or a lower level. Among lemmas the name then decides, and among the others the place. */
void induct(Goals *goals, Hints *hints, Budget budget);
