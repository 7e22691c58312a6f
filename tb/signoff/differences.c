#include "tb/signoff/differences.h"

#include "base/alloc.h"
#include "base/bits.h"

typedef struct {
  Miter *miter;
  Machine machine;
  Simulation simulation;
  Lanes *record; /* of each cycle: whether it is one of reset, and the inputs */
} Runs;

static Lanes value_of(const Runs *runs, Lit lit) {
  return simulation_value(&runs->simulation, machine_lit(&runs->machine, lit));
}

static void mark_apart(Runs *runs, const Twins *list, Lanes lanes) {
  FOR_EACH_IN(twins, list) {
    if (lanes & (value_of(runs, twins->ours) ^ value_of(runs, twins->theirs)))
      runs->miter->is_apart[twins->wire] = true;
  }
}

/* Returns the runs in which an output differs. A reset that would hide that is left out. */
static Lanes observe(Runs *runs) {
  const Simulation *simulation = &runs->simulation;
  Lanes started = simulation_value(simulation, runs->machine.started);
  mark_apart(runs, runs->miter->nets, started);
  mark_apart(runs, runs->miter->registers, started);
  Lanes wrong = simulation_value(simulation, runs->machine.wrong);
  Lanes resets = ~started | (~wrong & simulation_value(simulation, runs->machine.resets));
  arrput(runs->record, resets);
  FOR_EACH_IN(input, runs->miter->model.goals.watched) {
    Lanes in_reset =
        simulation_value(simulation, runs->machine.in_reset[*input / 2] ^ (*input & 1));
    arrput(runs->record, (resets & in_reset) | (~resets & value_of(runs, *input)));
  }
  return wrong;
}

static void step_as_given(Runs *runs, const bool *values) {
  Simulation *simulation = &runs->simulation;
  const Leaf *leaves = runs->machine.aig.leaves;
  for (size_t i = 0; i < arrlenu(leaves); i++)
    if (leaves[i].next == LIT_NONE)
      simulation->values[leaves[i].self / 2] = -(Lanes)values[i];
    else if (!simulation->cycles && leaves[i].initial == LIT_NONE)
      simulation->next[i] = -(Lanes)values[i];
  simulation_clock(simulation);
}

static void write_trace(const Runs *runs, unsigned lane, Trace *trace) {
  const Port *port = &runs->miter->design->port;
  Port whole = port_describe(&port->params);
  const Lanes *at = runs->record;
  for (unsigned cycle = 0; at < runs->record + arrlenu(runs->record); cycle++) {
    bool reset = bits_has(*at++, lane);
    PortIn in = {0};
    FOR_EACH_SIGNAL(input, &whole.inputs) {
      for (unsigned i = 0; i < input->bits * input->count; i++) {
        unsigned place = 8 * (input->offset + i / input->bits * input->size) + i % input->bits;
        in.words[place / 64] |= (uint64_t)bits_has(*at++, lane) << place % 64;
      }
    }
    trace_add(trace, &port->layout, cycle, reset, &in);
  }
}

void differences_find(Miter *miter, const bool *opening, unsigned cycles, Trace *trace) {
  Runs runs = {.miter = miter};
  machine_build(&runs.machine, miter, SHARE_NOTHING);
  machine_start(&runs.machine, &runs.simulation);
  size_t leaves = arrlenu(runs.machine.aig.leaves), given = arrlenu(opening) / leaves;
  Lanes wrong = 0;
  for (size_t cycle = 0; !wrong && cycle < given + cycles; cycle++) {
    if (cycle < given)
      step_as_given(&runs, opening + cycle * leaves);
    else
      machine_step(&runs.machine, &runs.simulation);
    wrong = observe(&runs);
  }
  if (wrong) write_trace(&runs, bits_first(wrong), trace);
  simulation_free(&runs.simulation);
  arrfree(runs.record);
  machine_free(&runs.machine);
}
