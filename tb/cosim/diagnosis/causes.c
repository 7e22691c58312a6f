#include "tb/cosim/diagnosis/causes.h"

#include <inttypes.h>

#include "base/alloc.h"

enum {
  SEED_CLOCKS = 500000, /* for trying other seeds, of which there are at least two */
  MOST_SEEDS = 32,
  MOST_CAUSES = 3,
};

typedef enum { FAILS_ALIKE, FAILS_OTHERWISE, PASSES } Ending;

/* One thing that the seed decides. */
typedef struct {
  const RtlUnknown *unknown; /* one of these two */
  const Register *reg;
  bool is_cause;
} Choice;

typedef struct {
  const History *history;
  Choice *choices;
  size_t count;  /* of the choices that are being taken from the donor, besides the causes */
  Rtl *donor;    /* a unit with another seed, */
  Ending ending; /* with which the trace ends so */
} Search;

static Ending finish(const History *history, SchedulerUnit *unit, Watcher watcher) {
  TraceReader reader = {.trace = &history->trace};
  Step last;
  drive(unit, source_from_trace(&reader), watcher, &last);
  unit_end(unit);
  if (!unit_failed(unit)) return PASSES;
  bool is_alike = reader.count == history->trace.steps &&
                  outputs_digest(unit->port, &unit->out) == arrlast(history->steps).answer;
  return is_alike ? FAILS_ALIKE : FAILS_OTHERWISE;
}

static Ending ending_with(const History *history, const UnitSetup *setup) {
  SchedulerUnit unit;
  unit_start(&unit, setup);
  return finish(history, &unit, (Watcher){0});
}

/* ---- Power-on and 'x ---- */

/* Registers are taken after the clock of reset where the trace allows. One with no reset takes in
 * whatever its neighbours and the inputs hold during that clock, and is the one at fault. */
static bool takes_after_reset(const History *history) { return history->trace.steps > 1; }

static void take_from_donor(const Search *search, const SchedulerUnit *unit, bool with_registers) {
  const Shim *shim = unit->setup.shim;
  char *state = shim->state(unit->rtl), *other = shim->state(search->donor);
  for (size_t i = 0; i < arrlenu(search->choices); i++) {
    const Choice *choice = &search->choices[i];
    if (i >= search->count && !choice->is_cause) continue;
    if (choice->unknown)
      memcpy(state + choice->unknown->offset, other + choice->unknown->offset,
             choice->unknown->size);
    else if (with_registers)
      register_set(choice->reg, state, register_get(choice->reg, other));
  }
  shim->settle(unit->rtl, &(PortOut){0});
}

static void see_first_step(void *context, const SchedulerUnit *unit, const Step *step) {
  const Search *search = context;
  if (step->cycle == search->history->trace.first_cycle && takes_after_reset(search->history))
    take_from_donor(search, unit, true);
}

/* Whether the donor's values, for the causes so far and the first `count` choices, are enough. */
static bool is_enough(Search *search, size_t count) {
  SchedulerUnit unit;
  unit_start(&unit, &search->history->unit.setup);
  search->count = count;
  take_from_donor(search, &unit, !takes_after_reset(search->history));
  return finish(search->history, &unit, (Watcher){see_first_step, search}) >= search->ending;
}

/* Bisection prefers what comes early, so the user's own come before Heddle's. */
static Choice *list_choices(const History *history) {
  Choice *choices = NULL;
  for (int is_library = 0; is_library < 2; is_library++) {
    for (const RtlUnknown *unknown = history->unit.setup.shim->unknowns; unknown->place; unknown++)
      if (unknown->is_library == is_library) arrput(choices, (Choice){.unknown = unknown});
    for (size_t i = 0; i < arrlenu(history->registers); i++)
      if (history->registers[i].is_library == is_library)
        arrput(choices, (Choice){.reg = &history->registers[i]});
  }
  return choices;
}

static void blame(const Search *search, const Choice *choice, Causes *causes) {
  const char *result = search->ending == PASSES ? "pass" : "give other outputs";
  if (choice->unknown) {
    arrput(causes->sentences,
           xasprintf("it depends on the 'x (or the read out of range) at %s: with another value "
                     "there, the same inputs %s",
                     choice->unknown->place, result));
    return;
  }
  const Register *reg = choice->reg;
  for (size_t i = 0; i < arrlenu(causes->blamed); i++)
    if (!strcmp(causes->blamed[i]->family, reg->family)) return;
  char *name = register_name(reg, 0, reg->bits);
  arrput(causes->sentences,
         xasprintf("it depends on power-on state: %s (%s) has no reset, and from another value the "
                   "same inputs %s",
                   name, reg->place, result));
  arrput(causes->blamed, reg);
  free(name);
}

static void narrow_down(Search *search, Causes *causes) {
  size_t end = arrlenu(search->choices);
  if (!is_enough(search, end)) {
    arrput(causes->sentences, xstrdup("it depends on power-on state: on the inputs during the "
                                      "clock of reset, which may hold anything"));
    return;
  }
  for (int found = 0; found < MOST_CAUSES && end && !is_enough(search, 0); found++) {
    size_t too_few = 0;
    while (end - too_few > 1) {
      size_t middle = too_few + (end - too_few) / 2;
      *(is_enough(search, middle) ? &end : &too_few) = middle;
    }
    search->choices[--end].is_cause = true;
    blame(search, &search->choices[end], causes);
  }
}

static void vary_seed(const History *history, Causes *causes) {
  UnitSetup setup = history->unit.setup;
  Search search = {history, .ending = FAILS_ALIKE};
  uint64_t seeds = MIN(MAX(SEED_CLOCKS / history->trace.steps, 2), MOST_SEEDS);
  uint32_t best = 0;
  for (uint32_t i = 0; i < seeds && search.ending != PASSES; i++) {
    setup.seed = i ? history->unit.setup.seed + i : 0;
    Ending ending = ending_with(history, &setup);
    if (ending > search.ending) search.ending = ending, best = setup.seed;
  }
  if (search.ending == FAILS_ALIKE) return;
  search.choices = list_choices(history);
  search.donor = setup.shim->create(best, true);
  TraceReader reader = {.trace = &history->trace};
  if (takes_after_reset(history) && trace_next(&reader))
    setup.shim->step(search.donor, reader.step.reset, &reader.step.in, &(PortOut){0});
  narrow_down(&search, causes);
  setup.shim->destroy(search.donor);
  arrfree(search.choices);
}

/* ---- Skipped clocks ---- */

static void clock_every_cycle(const History *history, Causes *causes) {
  UnitSetup setup = history->unit.setup;
  setup.skips_quiet = false;
  if (ending_with(history, &setup) == FAILS_ALIKE) return;
  arrput(causes->sentences, xstrdup("quiet_o is high too soon: the failure needs the clocks that "
                                    "it allows to be skipped, as they are in a run"));
}

/* The rule of quiet_o is broken by a change of output, so this names the register behind that too.
 */
static void name_restless(const History *history, Causes *causes) {
  UnitSetup setup = history->unit.setup;
  setup.skips_quiet = false;
  History *clocked = history_record(&setup, &history->trace, history->registers);
  const char *named = "";
  for (size_t i = 0; i < arrlenu(history->registers); i++) {
    const Register *reg = &history->registers[i];
    uint64_t step = clocked->of[i].restless;
    if (!step || arrlenu(causes->blamed) == MOST_CAUSES || !strcmp(named, reg->family)) continue;
    char *name = register_name(reg, 0, reg->bits);
    arrput(causes->sentences,
           xasprintf("a clock changes %s (%s) at cycle %" PRIu64 ", although quiet_o is high", name,
                     reg->place, clocked->steps[step].cycle));
    arrput(causes->blamed, reg);
    named = reg->family;
    free(name);
  }
  history_free(clocked);
}

static bool fails_while_restless(const History *history) {
  for (size_t i = 0; i < arrlenu(history->registers); i++)
    if (history->of[i].restless && history->of[i].restless + 1 == history->trace.steps) return true;
  return false;
}

Causes causes_find(const History *history) {
  Causes causes = {0};
  if (history->unit.setup.skips_quiet) clock_every_cycle(history, &causes);
  if (causes.sentences || fails_while_restless(history)) name_restless(history, &causes);
  vary_seed(history, &causes);
  return causes;
}

void causes_free(Causes *causes) {
  strings_free(causes->sentences);
  arrfree(causes->blamed);
}
