/* Which registers have upper bits that a bench never moved. Such a counter has never wrapped or
 * saturated, so the bench says nothing of what happens when it does. */
#pragma once

#include "tb/cosim/lockstep/unit.h"

typedef struct Activity Activity;

/* For units of this setup, whose variant must show its registers. Of a user's design it follows
 * only the user's own modules. */
Activity *activity_create(const UnitSetup *setup);
void activity_free(Activity *activity);

/* After each step. What a reset or a new power-on changes has not moved: it `restarts` them. */
void activity_sample(Activity *activity, const SchedulerUnit *unit, bool restarts);

/* As in "count_q[31:21] (mine.sv:23)"; an array's bits have moved if those of any element have.
 * Free them with strings_free. */
char **activity_stuck(const Activity *activity);
