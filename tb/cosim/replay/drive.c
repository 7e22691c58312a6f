#include "tb/cosim/replay/drive.h"

#include <string.h>

/* The model clocks no scheduler that is quiet and has the same inputs. Here the reference is still
 * clocked, so a register that would have moved meanwhile leads to a mismatch. */
static bool may_skip(const SchedulerUnit *unit, const PortIn *before, const PortIn *in) {
  if (!unit->setup.skips_quiet || !unit->claims_quiet) return false;
  uint64_t packed[PORT_IN_WORDS];
  inputs_pack(&unit->port->layout, before, packed);
  return inputs_equal(&unit->port->layout, in, packed);
}

void drive(SchedulerUnit *unit, Source source, Watcher watcher, Step *step) {
  memset(step, 0, sizeof *step);
  for (bool ok = true; ok;) {
    PortIn before;
    memcpy(&before, &step->in, unit->port->inputs.size);
    if (!source.next(source.context, unit, step)) return;
    if (step->reset) {
      unit_reset(unit, &step->in);
    } else {
      monitor_repair(&unit->monitor, &before, &step->in);
      unit->is_skipped = may_skip(unit, &before, &step->in);
      ok = unit_step(unit, &step->in);
    }
    if (watcher.see) watcher.see(watcher.context, unit, step);
  }
}

static bool read_step(void *context, const SchedulerUnit *unit, Step *step) {
  (void)unit;
  TraceReader *reader = context;
  if (!trace_next(reader)) return false;
  *step = reader->step;
  return true;
}

Source source_from_trace(TraceReader *reader) { return (Source){read_step, reader}; }

static void record_step(void *trace, const SchedulerUnit *unit, const Step *step) {
  trace_add(trace, &unit->port->layout, step->cycle, step->reset, &step->in);
}

Watcher watcher_into_trace(Trace *trace) { return (Watcher){record_step, trace}; }
