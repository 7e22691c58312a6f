/* Driving a unit with no GPU model: from a random bench, or from a trace. */
#pragma once

#include "tb/cosim/lockstep/unit.h"
#include "tb/cosim/replay/trace.h"

typedef struct {
  /* Turns the previous step into the next, or returns false at the end. The inputs need not keep
   * the model's promises, since they are repaired before use. */
  bool (*next)(void *context, const SchedulerUnit *unit, Step *step);
  void *context;
} Source;

typedef struct {
  /* Sees each step after the unit has taken it, the failing one too. May be NULL. */
  void (*see)(void *context, const SchedulerUnit *unit, const Step *step);
  void *context;
} Watcher;

/* Runs until the source ends or the unit fails. Leaves the last step taken in `step`. */
void drive(SchedulerUnit *unit, Source source, Watcher watcher, Step *step);

Source source_from_trace(TraceReader *reader);
Watcher watcher_into_trace(Trace *trace);
