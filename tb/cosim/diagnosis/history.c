#include "tb/cosim/diagnosis/history.h"

#include "base/alloc.h"

enum { LARGEST_STEP = 64 }; /* of a counter; and at most an eighth of its range */

uint64_t outputs_digest(const Port *port, const PortOut *out) {
  PortOut said = *out;
  *(port->params.kind == PORT_WARP ? &said.warp.quiet : &said.block.quiet) = false;
  uint64_t digest = 0;
  for (size_t i = 0; i < port->outputs.size / sizeof digest; i++) {
    digest = (digest ^ said.words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    digest ^= digest >> 32;
  }
  return digest;
}

static bool mostly_counts(const RegisterHistory *of) { return 2 * of->counts > of->changes; }

bool history_is_counter(const RegisterHistory *of) { return mostly_counts(of) && of->counts > 32; }

uint64_t history_changed(const RegisterHistory *of, uint64_t mask) {
  uint64_t latest = 0;
  FOR_EACH_BIT(i, mask) latest = MAX(latest, of->changed[i]);
  return latest;
}

static void note_change(RegisterHistory *of, unsigned bits, uint64_t value, uint64_t step) {
  uint64_t all = bits_below(bits), small = MIN(all / 8, LARGEST_STEP);
  bool rises = ((value - of->value) & all) <= small, falls = ((of->value - value) & all) <= small;
  bool goes_round = rises ? value < of->value : falls && value > of->value;
  if (goes_round && (mostly_counts(of) || (falls && of->changes < 2))) {
    of->wraps++;
    of->wrapped = step;
    of->wrapped_from = of->value;
    of->wrapped_to = value;
  }
  of->changes++;
  of->counts += rises || falls;
  FOR_EACH_BIT(i, value ^ of->value) of->changed[i] = step;
  of->previous = of->value;
}

static void see(void *context, const SchedulerUnit *unit, const Step *step) {
  History *history = context;
  uint64_t number = history->trace.steps;
  bool is_repeat = history->was_quiet && !step->reset &&
                   !signals_differ(&unit->port->inputs, &step->in, &history->trace.last.in);
  history->was_quiet = unit->claims_quiet;
  trace_add(&history->trace, &unit->port->layout, step->cycle, step->reset, &step->in);
  arrput(history->steps,
         ((StepHistory){step->cycle, outputs_digest(unit->port, &unit->out), unit->is_skipped}));
  if (unit->failure.stop) return; /* in the middle of a clock */
  events_see(&history->events, step, &unit->out);
  bool follows_reset = number && history->reset == number;
  if (step->reset) history->reset = number + 1;
  const void *state = history->registers ? unit->setup.shim->state(unit->rtl) : NULL;
  for (size_t i = 0; i < arrlenu(history->registers); i++) {
    const Register *reg = &history->registers[i];
    RegisterHistory *of = &history->of[i];
    uint64_t value = register_get(reg, state);
    if (value == of->value) continue;
    if (follows_reset) of->changes = of->counts = of->wraps = 0;
    if (number) note_change(of, reg->bits, value, number);
    if (is_repeat) of->restless = number;
    of->value = value;
  }
}

History *history_record(const UnitSetup *setup, const Trace *trace, const Register *registers) {
  History *history = xaligned(sizeof *history);
  history->registers = registers;
  history->of = xcalloc(arrlenu(registers) + 1, sizeof *history->of);
  events_start(&history->events, &setup->dut->design.port);
  unit_start(&history->unit, setup);
  drive(&history->unit, source_from_trace(&(TraceReader){.trace = trace}), (Watcher){see, history},
        &history->last);
  return history;
}

void history_free(History *history) {
  unit_end(&history->unit);
  trace_free(&history->trace);
  arrfree(history->steps);
  free(history->of);
  free(history);
}
