#include "tb/cosim/diagnosis/trial.h"

#include "base/alloc.h"
#include "base/random.h"

/* The Verilog just after a step, and the trace's reader on that step. */
typedef struct {
  TraceReader reader;
  void *state;
} Checkpoint;

struct Trials {
  const History *history;
  const Port *port;
  const Shim *shim;
  Rtl *rtl;
  uint64_t failing, clocks;
  Checkpoint *checkpoints; /* ever closer together towards the failure */
  Checkpoint now;
  TraceReader reader; /* kept here for its size */
  Trace sequel;
  PortOut sequel_out[TRIAL_SEQUEL];
};

/* ---- The sequel: no more events, and sets of warps or SMs at random ---- */

typedef struct {
  Trials *trials;
  TraceReader reader;
  Random random;
  uint64_t seen;
} Sequel;

static bool next_of_sequel(void *context, const SchedulerUnit *unit, Step *step) {
  Sequel *sequel = context;
  if (trace_next(&sequel->reader)) return *step = sequel->reader.step, true;
  if (sequel->trials->sequel.steps == TRIAL_SEQUEL) return false;
  step->cycle++;
  FOR_EACH_SIGNAL(input, &unit->port->inputs) {
    if (input->role == SIGNAL_EVENT) signal_set(input, &step->in, 0, 0);
    if (input->role != SIGNAL_SET || input->is_optional) continue;
    if (unit->port->params.kind == PORT_WARP && input->self & (WARP_READS(sfu) | WARP_READS(lsu)))
      continue;
    for (unsigned low = 0; low < input->bits; low += 8)
      ((uint8_t *)&step->in)[input->offset + low / 8] =
          (uint8_t)(random_next(&sequel->random) & bits_below(MIN(input->bits - low, 8)));
  }
  return true;
}

static void see_sequel(void *context, const SchedulerUnit *unit, const Step *step) {
  Sequel *sequel = context;
  Trials *trials = sequel->trials;
  if (sequel->seen++ <= trials->failing) return;
  trials->sequel_out[trials->sequel.steps] = unit->out;
  trace_add(&trials->sequel, &unit->port->layout, step->cycle, false, &step->in);
}

static void write_sequel(Trials *trials) {
  Sequel sequel = {trials, .reader.trace = &trials->history->trace};
  SchedulerUnit reference;
  Step last;
  unit_start(&reference, &(UnitSetup){.dut = trials->history->unit.setup.dut});
  drive(&reference, (Source){next_of_sequel, &sequel}, (Watcher){see_sequel, &sequel}, &last);
  unit_end(&reference);
}

/* The reference keeps its counters in an order of its own, so they are left out. */
static unsigned play_sequel(Trials *trials) {
  TraceReader *reader = &trials->reader;
  for (*reader = (TraceReader){.trace = &trials->sequel}; trace_next(reader); trials->clocks++) {
    PortOut out = {0};
    if (trials->shim->step(trials->rtl, false, &reader->step.in, &out))
      return (unsigned)reader->count - 1;
    FOR_EACH_SIGNAL(output, &trials->port->outputs) {
      if (!output->is_optional && strcmp(output->name, "quiet") != 0 &&
          signal_get(output, &out, 0) !=
              signal_get(output, &trials->sequel_out[reader->count - 1], 0))
        return (unsigned)reader->count - 1;
    }
  }
  return (unsigned)trials->sequel.steps;
}

/* ---- Moving about in time ---- */

/* Takes the reader's next step. Returns false if the Verilog stops. */
static bool advance(Trials *trials, TraceReader *reader, PortOut *out) {
  trace_next(reader);
  return trials->history->steps[reader->count - 1].is_skipped ||
         !trials->shim->step(trials->rtl, reader->step.reset, &reader->step.in, out);
}

static void save(const Trials *trials, void *state) {
  memcpy(state, trials->shim->state(trials->rtl), trials->shim->state_size);
}

static void restore(Trials *trials, const void *state) {
  trials->shim->restore(trials->rtl, state);
}

uint64_t trials_last_step(const Trials *trials) {
  return trials->failing - (trials->history->unit.failure.stop && trials->failing);
}

Trials *trials_create(const History *history) {
  const UnitSetup *setup = &history->unit.setup;
  Trials *trials = xaligned(sizeof *trials);
  *trials = (Trials){history,
                     history->unit.port,
                     setup->shim,
                     setup->shim->create(setup->seed, true),
                     .failing = history->trace.steps - 1,
                     .now.state = xmalloc(setup->shim->state_size)};
  setup->shim->select_mutant(trials->rtl, setup->mutant);
  setup->shim->skip_contracts(trials->rtl, setup->no_contracts);
  TraceReader reader = {.trace = &history->trace};
  for (uint64_t left = trials_last_step(trials) + 1; left--;) {
    advance(trials, &reader, &(PortOut){0});
    if (reader.count > 1 && left & (left - 1)) continue;
    arrput(trials->checkpoints, ((Checkpoint){reader, xmalloc(setup->shim->state_size)}));
    save(trials, arrlast(trials->checkpoints).state);
  }
  if (history->unit.reference) write_sequel(trials);
  return trials;
}

void trials_free(Trials *trials) {
  for (size_t i = 0; i < arrlenu(trials->checkpoints); i++) free(trials->checkpoints[i].state);
  arrfree(trials->checkpoints);
  free(trials->now.state);
  trace_free(&trials->sequel);
  trials->shim->destroy(trials->rtl);
  free(trials);
}

void trials_seek(Trials *trials, uint64_t step) {
  const Checkpoint *from = &arrlast(trials->checkpoints);
  while (from->reader.count > step + 1) from--;
  restore(trials, from->state);
  for (trials->now.reader = from->reader; trials->now.reader.count <= step;)
    advance(trials, &trials->now.reader, &(PortOut){0});
  save(trials, trials->now.state);
}

uint64_t trials_value(const Trials *trials, const Register *reg) {
  return register_get(reg, trials->now.state);
}

uint64_t trials_clocks(const Trials *trials) { return trials->clocks; }

/* ---- One trial ---- */

static bool passes(const Trials *trials, const PortOut *out) {
  const SchedulerUnit *unit = &trials->history->unit;
  if (monitor_check(&unit->monitor, &trials->history->last.in, out)) return false;
  if (unit->failure.stop || !unit->reference) return true;
  bool is_quiet_wrong = unit->failure.mismatch && !strcmp(unit->failure.mismatch->name, "quiet");
  return is_quiet_wrong
             ? !signals_differ(&trials->port->outputs, out, &unit->expected)
             : outputs_digest(trials->port, out) == outputs_digest(trials->port, &unit->expected);
}

/* Of a set, only the wrong members count. */
static bool changes_what_was_wrong(const SchedulerUnit *unit, const PortOut *out) {
  const Signal *wrong = unit->failure.mismatch;
  if (!wrong) return false;
  Value was = signal_get(wrong, &unit->out, 0), change = was ^ signal_get(wrong, out, 0);
  return wrong->role == SIGNAL_SET ? change & (was ^ signal_get(wrong, &unit->expected, 0))
                                   : change;
}

Trial trials_try(Trials *trials, const Register *reg, uint64_t value) {
  const History *history = trials->history;
  TraceReader *reader = &trials->reader;
  Trial trial = {.effect = TRIAL_SPOILS};
  restore(trials, trials->now.state);
  register_set(reg, trials->shim->state(trials->rtl), value);
  bool runs = !trials->shim->settle(trials->rtl, &trial.out);
  trials->clocks += 2;
  for (*reader = trials->now.reader; reader->count <= trials->failing; trials->clocks++) {
    uint64_t answer = history->steps[reader->count - 1].answer;
    if (!runs || (!reader->step.reset && outputs_digest(trials->port, &trial.out) != answer))
      return trial;
    runs = advance(trials, reader, &trial.out);
  }
  if (runs && passes(trials, &trial.out))
    return (Trial){TRIAL_MENDS, play_sequel(trials), trial.out};
  if (runs && changes_what_was_wrong(&history->unit, &trial.out))
    trial.effect = TRIAL_FEEDS;
  else if (runs ? outputs_digest(trials->port, &trial.out) == arrlast(history->steps).answer
                : history->unit.failure.stop != NULL)
    trial.effect = TRIAL_NO_EFFECT;
  return trial;
}
