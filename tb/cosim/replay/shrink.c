#include "tb/cosim/replay/shrink.h"

#include <string.h>

#include "base/alloc.h"

/* In clocks. Starting a unit costs about as much as START_COST of them. */
enum { BUDGET = 2000000, START_COST = 20 };

/* A change to the steps from `first` up to but not including `end`. */
typedef struct {
  uint64_t first, end;
  const Signal *zeroed; /* NULL drops the steps */
  unsigned member;      /* if not 0, only this one of a set, counting from 1 */
} Edit;

typedef struct {
  UnitSetup setup;
  Trace *best;
  Failure failure;
  uint64_t spent;
} Shrinker;

typedef struct {
  TraceReader reader;
  Edit edit;
  uint64_t given;
} EditedTrace;

static bool next_edited(void *context, const SchedulerUnit *unit, Step *step) {
  (void)unit;
  EditedTrace *edited = context;
  const Edit *edit = &edited->edit;
  bool inside;
  do {
    inside = edited->reader.count >= edit->first && edited->reader.count < edit->end;
    if (!trace_next(&edited->reader)) return false;
  } while (inside && !edit->zeroed);
  *step = edited->reader.step;
  step->cycle = edited->given++;
  if (inside && edit->member)
    ((uint8_t *)&step->in)[edit->zeroed->offset + (edit->member - 1) / 8] &=
        (uint8_t)~(1u << (edit->member - 1) % 8);
  else if (inside)
    memset((char *)&step->in + edit->zeroed->offset, 0,
           (size_t)edit->zeroed->size * edit->zeroed->count);
  return true;
}

static Failure play(Shrinker *shrinker, Edit edit, Trace *played) {
  EditedTrace edited = {.reader = {.trace = shrinker->best}, .edit = edit};
  SchedulerUnit unit;
  Step last;
  unit_start(&unit, &shrinker->setup);
  drive(&unit, (Source){next_edited, &edited}, watcher_into_trace(played), &last);
  unit_end(&unit);
  shrinker->spent += START_COST + played->steps;
  return unit.failure;
}

static bool is_same_failure(Failure a, Failure b) {
  return a.mismatch == b.mismatch && a.rule == b.rule && !a.stop == !b.stop;
}

/* Keeps the edit if the failure survives it and the trace is no longer than before. */
static bool try_edit(Shrinker *shrinker, Edit edit) {
  if (shrinker->spent > BUDGET) return false;
  Trace played = {0};
  bool kept = is_same_failure(play(shrinker, edit, &played), shrinker->failure);
  trace_free(kept ? shrinker->best : &played);
  if (kept) *shrinker->best = played;
  return kept;
}

/* From the end backwards, where a cut is the least likely to disturb what the failure needs. A long
 * trace can afford few tries, so no size of cut may spend more than a share of them in vain. */
static void drop_steps(Shrinker *shrinker) {
  enum { SHARE = 16 };
  for (uint64_t size = shrinker->best->steps / 2; size && shrinker->spent <= BUDGET; size /= 2)
    for (uint64_t end = shrinker->best->steps - 1, in_vain = 0; end && in_vain < BUDGET / SHARE;) {
      uint64_t first = end - MIN(size, end);
      if (!try_edit(shrinker, (Edit){first, end, NULL, 0})) in_vain += shrinker->best->steps;
      end = MIN(first, shrinker->best->steps - 1);
    }
}

/* Takes out one warp or SM at a time from a set, in all the steps. */
static void thin_sets(Shrinker *shrinker) {
  FOR_EACH_SIGNAL(input, &shrinker->setup.dut->design.port.inputs) {
    for (unsigned member = 0; input->role == SIGNAL_SET && member < input->bits; member++)
      try_edit(shrinker, (Edit){0, shrinker->best->steps, input, member + 1});
  }
}

static void try_every_clock(Shrinker *shrinker) {
  if (!shrinker->setup.skips_quiet) return;
  shrinker->setup.skips_quiet = false;
  shrinker->setup.skips_quiet = !try_edit(shrinker, (Edit){0});
}

/* Zeroes a signal in all the steps of a range, or else in as many of them as it can. */
static void zero_signal(Shrinker *shrinker, const Signal *signal, uint64_t first, uint64_t end,
                        unsigned splits) {
  if (try_edit(shrinker, (Edit){first, end, signal, 0}) || !splits || end - first < 2) return;
  uint64_t middle = first + (end - first) / 2;
  zero_signal(shrinker, signal, first, middle, splits - 1);
  zero_signal(shrinker, signal, middle, end, splits - 1);
}

static void zero_inputs(Shrinker *shrinker, unsigned splits) {
  FOR_EACH_SIGNAL(input, &shrinker->setup.dut->design.port.inputs) {
    zero_signal(shrinker, input, 0, shrinker->best->steps, splits);
  }
}

bool cut_at_failure(const UnitSetup *setup, Trace *trace, Failure failure) {
  UnitSetup silent = *setup;
  silent.silent = true;
  Trace played = {0};
  SchedulerUnit unit;
  Step last;
  unit_start(&unit, &silent);
  drive(&unit, source_from_trace(&(TraceReader){.trace = trace}), watcher_into_trace(&played),
        &last);
  unit_end(&unit);
  bool fails = is_same_failure(unit.failure, failure);
  trace_free(fails ? trace : &played);
  if (fails) *trace = played;
  return fails;
}

bool shrink(UnitSetup *setup, Trace *trace) {
  enum { SPLITS = 6 };
  Shrinker shrinker = {.setup = *setup, .best = trace};
  shrinker.setup.silent = true;
  Trace played = {0};
  shrinker.failure = play(&shrinker, (Edit){0}, &played);
  bool fails = !is_same_failure(shrinker.failure, (Failure){0});
  trace_free(fails ? trace : &played);
  if (!fails) return false;
  *trace = played;
  try_every_clock(&shrinker);
  setup->skips_quiet = shrinker.setup.skips_quiet;
  drop_steps(&shrinker);
  for (uint64_t before = UINT64_MAX; trace->steps < before;) {
    before = trace->steps;
    zero_inputs(&shrinker, SPLITS);
    thin_sets(&shrinker);
    drop_steps(&shrinker);
  }
  return true;
}
