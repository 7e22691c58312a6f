#include "sw/signoff/trials.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/signoff/equivalence.h"
#include "tb/stimulus/sizes.h"

enum {
  LATER_CYCLES = 100000, /* for each minute */
  SMALL_CYCLES = 300000, /* likewise */
  LEAST_SMALL_CYCLES = 1500000,
  REPLAYED_CYCLES = 100000, /* of a prover's run, from all the power-on states that are tried */
  CYCLE_PROOF_SECONDS = 2,
  PROOF_SECONDS = 10,
  INVARIANT_SECONDS = 20,
  HUNG_SECONDS = 30,
};

static const Mutant *mutant_of(const Signoff *signoff, const json_t *item) {
  const MutantPlan *plan = signoff->mutants;
  return &plan->mutants.all[plan->chosen[count_at(item, "selector") - 1]];
}

/* The Verilog of a mutant may loop for ever. */
static struct {
  json_t *item;
  uint64_t steps, seen;
} watchdog;

static void note_step(void *context, const SchedulerUnit *unit, const Step *step) {
  (void)context, (void)unit, (void)step;
  watchdog.steps++;
}

/* A step that has hung is in no function of the C library, so this may call them. */
static void check_alive(int signal) {
  (void)signal;
  if (watchdog.steps != watchdog.seen) {
    watchdog.seen = watchdog.steps;
    return;
  }
  set_text(watchdog.item, "fate", "killed");
  set_text(watchdog.item, "how", "it hangs");
  pool_answer(watchdog.item);
  _exit(0);
}

static void try_bench(const Signoff *signoff, Bench bench, json_t *item) {
  bench.unit.silent = true;
  bench.seed = signoff->request->seed;
  bench.deadline = job_deadline(signoff, 1);
  bench.watcher.see = note_step;
  watchdog.item = item;
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = check_alive}, NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{HUNG_SECONDS, 0}, {HUNG_SECONDS, 0}}, NULL);
  BenchTally tally;
  if (bench_run(&bench, &tally))
    return set_result(item, tally.out_of_time ? RESULT_UNFINISHED : RESULT_PASSED);
  char *size = size_text(&bench.unit.dut->design.port.params);
  set_text(item, "fate", "killed");
  set_text(item, "how", "after %" PRIu64 " cycles at %s", tally.cycles, size);
  free(size);
}

static Bench combined_bench(const Signoff *signoff, const json_t *item, uint64_t cycles) {
  return (Bench){.unit = {&signoff->dut, signoff->mutants->variant,
                          .mutant = (uint16_t)count_at(item, "selector")},
                 .cycles = cycles};
}

bool trial_short_bench(const Signoff *signoff, json_t *item, Error *error) {
  (void)error;
  try_bench(signoff, combined_bench(signoff, item, SHORT_BENCH_CYCLES), item);
  return true;
}

bool trial_long_bench(const Signoff *signoff, json_t *item, Error *error) {
  (void)error;
  Bench bench = combined_bench(signoff, item, job_effort(signoff, LATER_CYCLES));
  bench.long_cycles = bench.cycles / 2;
  try_bench(signoff, bench, item);
  return true;
}

/* The first to get here builds them all, for the cache. A design that does not build at the small
 * size leaves its mutant as it was. */
bool trial_small_bench(const Signoff *signoff, json_t *item, Error *error) {
  const MutantPlan *plan = signoff->mutants;
  char *folder = xasprintf("%s-odd", plan->folder);
  PortParams params = small_params(signoff);
  Dut dut;
  Design copy = {0};
  Bench bench =
      combined_bench(signoff, item, MAX(job_effort(signoff, SMALL_CYCLES), LEAST_SMALL_CYCLES));
  bench.unit.dut = &dut;
  if (job_open(signoff, &params, &dut, error) &&
      (bench.unit.shim = mutants_combine(&plan->mutants, plan->chosen, arrlenu(plan->chosen),
                                         &dut.design, folder, &copy, error)))
    try_bench(signoff, bench, item);
  design_copy_free(&copy);
  dut_free(&dut);
  free(folder);
  return true;
}

/* One that Yosys refuses is not proved. With no `run`, the proof is of one cycle. */
static Equivalence try_proof(const Signoff *signoff, const Design *design, Trace *run,
                             json_t *item) {
  Error error = {0};
  char *folder = make_scratch_folder(&error);
  Design copy = {0};
  Equivalence verdict = EQUIVALENCE_UNKNOWN;
  EquivalenceEffort effort = {INVARIANT_SECONDS, PROOF_SECONDS};
  if (!folder || !mutant_apply(mutant_of(signoff, item), design, folder, &copy, &error) ||
      !(run ? equivalence_over_time(design, &copy, effort, &verdict, run, &error)
            : equivalence_in_a_cycle(design, &copy, CYCLE_PROOF_SECONDS, &verdict, &error))) {
    set_text(item, "how", "no proof could be tried: %s", error.message);
    verdict = EQUIVALENCE_UNKNOWN;
  }
  error_clear(&error);
  design_copy_free(&copy);
  remove_scratch_folder(folder);
  return verdict;
}

static void note_equivalence(json_t *item, Equivalence verdict) {
  static const char *const reasons[] = {
      [EQUIVALENCE_IDENTICAL] = "it builds the same gates",
      [EQUIVALENCE_EACH_CYCLE] = "it has the same outputs and next state, from every state",
      [EQUIVALENCE_OVER_TIME] = "it has the same outputs in every run"};
  if (verdict == EQUIVALENCE_UNKNOWN || verdict == EQUIVALENCE_REFUTED) return;
  set_text(item, "fate", "equivalent");
  set_text(item, "how", "%s", reasons[verdict]);
}

bool trial_cycle_proof(const Signoff *signoff, json_t *item, Error *error) {
  (void)error;
  note_equivalence(item, try_proof(signoff, &signoff->dut.design, NULL, item));
  return true;
}

static bool passes(const UnitSetup *setup, const Trace *run) {
  SchedulerUnit unit;
  unit_start(&unit, setup);
  drive(&unit, source_from_trace(&(TraceReader){.trace = run}), (Watcher){0}, &(Step){0});
  unit_end(&unit);
  return !unit_failed(&unit);
}

/* The prover's run kills only if the reference or a rule objects to the mutant, and not to the
 * design. It may take a certain state at power-on. */
static void try_run(const Signoff *signoff, UnitSetup setup, const Trace *run, json_t *item) {
  UnitSetup original = setup;
  original.mutant = 0;
  while (setup.seed < REPLAYED_CYCLES / run->steps && passes(&setup, run)) setup.seed++;
  original.seed = setup.seed;
  char *size = size_text(&setup.dut->design.port.params);
  if (!passes(&setup, run) && passes(&original, run)) {
    set_text(item, "fate", "killed");
    set_text(item, "how", "by the prover's run of %" PRIu64 " cycles at %s", run->steps, size);
    json_object_set_new(item, "by_prover", json_true());
  } else {
    set_text(item, "how", "its gates differ in a run at %s, which the checks pass", size);
    try_bench(signoff, (Bench){setup, .cycles = job_effort(signoff, SMALL_CYCLES)}, item);
  }
  free(size);
}

/* The reference knows of no narrow grids, so this is a build with the whole width. */
static void try_tiny_run(const Signoff *signoff, const Trace *run, json_t *item, Error *error) {
  const MutantPlan *plan = signoff->mutants;
  PortParams params = tiny_params(signoff);
  int chosen = (int)(mutant_of(signoff, item) - plan->mutants.all);
  char *folder = make_scratch_folder(error);
  Dut dut = {0};
  Design copy = {0};
  UnitSetup setup = {&dut, .silent = true, .mutant = 1};
  if (folder && job_open(signoff, &params, &dut, error) &&
      (setup.shim = mutants_combine(&plan->mutants, &chosen, 1, &dut.design, folder, &copy, error)))
    try_run(signoff, setup, run, item);
  design_copy_free(&copy);
  dut_free(&dut);
  remove_scratch_folder(folder);
}

static bool is_small(const Signoff *signoff) {
  PortParams ours = signoff->dut.design.port.params, odd = small_params(signoff);
  return ours.kind == PORT_WARP ? ours.warp.warps <= odd.warp.warps
                                : ours.block.sms <= odd.block.sms;
}

/* A design that is small itself needs none. Gates that are the same only at the tiny size say
 * nothing of the GPU's. */
bool trial_tiny_proof(const Signoff *signoff, json_t *item, Error *error) {
  Dut dut = {0};
  Trace run = {0};
  if (!is_small(signoff) && job_open_tiny(signoff, &dut, error)) {
    Equivalence verdict = try_proof(signoff, &dut.design, &run, item);
    char *size = size_text(&dut.design.port.params);
    if (verdict == EQUIVALENCE_OVER_TIME) {
      set_text(item, "fate", "equivalent_when_small");
      set_text(item, "how", "it has the same outputs in every run at %s", size);
    } else if (verdict == EQUIVALENCE_UNKNOWN) {
      json_object_set_new(item, "too_hard", json_true());
    }
    free(size);
  }
  if (run.steps) try_tiny_run(signoff, &run, item, error);
  trace_free(&run);
  dut_free(&dut);
  return true;
}

/* What was too hard at the tiny size is harder here. */
bool trial_full_proof(const Signoff *signoff, json_t *item, Error *error) {
  (void)error;
  if (json_object_get(item, "too_hard")) return true;
  Trace run = {0};
  note_equivalence(item, try_proof(signoff, &signoff->dut.design, &run, item));
  UnitSetup setup = combined_bench(signoff, item, 0).unit;
  setup.silent = true;
  if (run.steps) try_run(signoff, setup, &run, item);
  trace_free(&run);
  return true;
}
