/* Sees a wide counter's wrap coming, by the pace of its register.
 *
 * A fault at a wrap may last a single cycle, and show only if a pick then happens to hang on it. A
 * long episode has too few wraps to leave that to chance, so the bench goes through each in many
 * ways. A wrap is that of a register's low 16 bits, which takes in a count that is cut short. */
#pragma once

#include "tb/cosim/diagnosis/registers.h"

enum { WRAPS_PERIOD = 64 }; /* cycles between looks */

typedef struct {
  Register *registers;
  struct WrapWatch *watches;
  const struct WrapWatch *due;
  unsigned announced;
} Wraps;

/* Of a user's design, only the user's own registers are followed. */
void wraps_start(Wraps *wraps, const UnitSetup *setup);
void wraps_free(Wraps *wraps);

/* Once a period: whether a wrap is a few periods away. Only the first few of each register are
 * announced, and those at which the whole of it wraps. */
bool wraps_look(Wraps *wraps, const SchedulerUnit *unit);

/* Whether the one that was announced has happened. */
bool wraps_is_past(const Wraps *wraps, const SchedulerUnit *unit);
