#include "tb/formal/counterexample.h"

#include <string.h>

#include "base/alloc.h"
#include "tb/cosim/replay/replay.h"
#include "tb/cosim/replay/shrink.h"

/* A seed gives the registers' values at power-on, and each 'x. Seed 0 gives zeros. */
enum { MOST_SEEDS = 1000, MOST_CLOCKS = 200000 };

/* `witness` has the harness's struct of inputs in each cycle, of which the first is the reset. */
static Trace witness_trace(const Port *port, const bool *witness, unsigned cycles) {
  Port whole = port_describe(&port->params);
  Trace trace = {0};
  for (unsigned cycle = 0; cycle < cycles; cycle++) {
    PortIn in = {0};
    FOR_EACH_SIGNAL(input, &whole.inputs) {
      for (unsigned i = 0; i < input->bits * input->count; i++) {
        unsigned bit = i % input->bits;
        ((uint8_t *)&in)[input->offset + i / input->bits * input->size + bit / 8] |=
            (uint8_t)(*witness++ << bit % 8);
      }
    }
    trace_add(&trace, &port->layout, cycle, cycle == 0, &in);
  }
  /* A simulator checks a cycle's assertions as the next one begins. */
  trace_add(&trace, &port->layout, cycles, false, &(PortIn){0});
  return trace;
}

static char *failure_of(const UnitSetup *setup, const Trace *trace) {
  SchedulerUnit unit;
  Step last;
  unit_start(&unit, setup);
  drive(&unit, source_from_trace(&(TraceReader){.trace = trace}), (Watcher){0}, &last);
  const char *failure = unit.failure.stop ? unit.failure.stop : unit.failure.rule;
  char *copy = failure ? xstrndup(failure, strcspn(failure, "\n")) : NULL;
  unit_end(&unit);
  return copy;
}

bool counterexample_write(const Dut *dut, const Goal *goal, const char *origin, const char *path,
                          Confirmation *confirmation, Error *error) {
  const Design *design = &dut->design;
  *confirmation = (Confirmation){0};
  UnitSetup setup = {dut, variant_load(design, VARIANT_BENCH, error), .no_reference = true,
                     .silent = true};
  if (!setup.shim) return false;
  Trace trace = witness_trace(&design->port, goal->witness, goal->cycles);
  while (!(confirmation->failure = failure_of(&setup, &trace)) &&
         setup.seed < MIN(MOST_SEEDS, MOST_CLOCKS / goal->cycles))
    setup.seed++;
  if (confirmation->failure)
    shrink(&setup, &trace);
  else
    setup.seed = 0;
  confirmation->cycles = (unsigned)trace.steps;
  Replay replay = {.params = design->port.params,
                   .has_policy = dut->reference_is_policy,
                   .rtl_file = design->built_in ? NULL : design->file,
                   .origin = (char *)origin,
                   .seed = setup.seed,
                   .trace = trace};
  bool ok = replay_write(&replay, path, error);
  trace_free(&trace);
  return ok;
}
