/* Mutation testing: would the benches notice a small slip in the Verilog?
 *
 * A mutant meets the trials below in turn, until one settles its fate. The first settles nearly
 * all, in milliseconds each, so the dear ones are spent on few. */
#include <inttypes.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/random.h"
#include "sw/signoff/trials.h"
#include "tb/signoff/source_map.h"

enum { GOAL_PERCENT = 99, PROGRESS_STEPS = 4 };

static bool has_fate(const json_t *item, const char *fate) {
  return !strcmp(text_at(item, "fate"), fate);
}

static void next_trial(Signoff *signoff, json_t *item);

static const struct {
  const char *title;
  Job job;
} trials[] = {
    {"a short bench", {STEP_MUTANTS, RANK_MUTANTS, trial_short_bench, next_trial, true}},
    {"a proof of one cycle", {STEP_MUTANTS, RANK_LAST, trial_cycle_proof, next_trial, true}},
    {"a bench at the odd size", {STEP_MUTANTS, RANK_LAST, trial_small_bench, next_trial, true}},
    {"a long bench", {STEP_MUTANTS, RANK_LAST, trial_long_bench, next_trial, true}},
    {"a proof at a tiny size", {STEP_MUTANTS, RANK_LAST, trial_tiny_proof, next_trial, true}},
    {"a proof", {STEP_MUTANTS, RANK_LAST, trial_full_proof, next_trial, true}},
};

static void next_trial(Signoff *signoff, json_t *item) {
  MutantPlan *plan = signoff->mutants;
  uint64_t trial = count_at(item, "trials");
  if (has_fate(item, "undecided") && trial < COUNT_OF(trials)) {
    set_count(item, "trials", trial + 1);
    job_add(signoff, &trials[trial].job, item, "%s for a mutant of %s:%" PRIu64,
            trials[trial].title, basename(text_at(item, "file")), count_at(item, "line"));
    return;
  }
  if (has_fate(item, "undecided")) set_text(item, "fate", "survived");
  plan->settled++;
  if (plan->settled * PROGRESS_STEPS % plan->total < PROGRESS_STEPS || trial > 1)
    progress("mutants: %zu of %zu settled", plan->settled, plan->total);
}

/* ---- The one build ---- */

static const Shim *combine(const Signoff *signoff, Error *error) {
  MutantPlan *plan = signoff->mutants;
  Design copy;
  const Shim *variant = mutants_combine(&plan->mutants, plan->chosen, arrlenu(plan->chosen),
                                        &signoff->dut.design, plan->folder, &copy, error);
  design_copy_free(&copy);
  return variant;
}

/* Each that is in the design at this size has the same chance. */
static bool choose(const Signoff *signoff, json_t *step, Error *error) {
  MutantPlan *plan = signoff->mutants;
  SourceMap map = {0};
  int *built = NULL;
  bool ok = source_map_read(&map, &signoff->dut.design, error);
  for (int i = 0; ok && i < arrlen(plan->mutants.all); i++) {
    const Mutant *mutant = &plan->mutants.all[i];
    if (source_map_is_built(&map, mutant->file->path, mutant->site_line) ||
        source_map_is_built(&map, mutant->file->path, mutant->line))
      arrput(built, i);
  }
  Random random = {signoff->request->seed};
  size_t all = arrlenu(built), wanted = signoff->request->mutants;
  for (size_t i = 0; i < all; i++)
    if (random_below(&random, (uint32_t)(all - i)) < wanted - arrlenu(plan->chosen))
      arrput(plan->chosen, built[i]);
  set_count(step, "possible", all);
  arrfree(built);
  source_map_free(&map);
  return ok;
}

/* With no mutant selected it must pass, or a kill would mean nothing. */
static bool build(const Signoff *signoff, json_t *step, Error *error) {
  const MutantPlan *plan = signoff->mutants;
  if (!choose(signoff, step, error)) return false;
  Bench bench = {.unit = {&signoff->dut, combine(signoff, error)},
                 .seed = signoff->request->seed,
                 .cycles = SHORT_BENCH_CYCLES};
  if (!bench.unit.shim) return false;
  for (size_t i = 0; i < arrlenu(plan->chosen); i++)
    json_array_append_new(list_at(step, "chosen"), json_integer(plan->chosen[i]));
  if (bench_run(&bench, &(BenchTally){0})) return true;
  return (bench.unit.shim = variant_load(&signoff->dut.design, VARIANT_BENCH, error)) &&
         job_bench(signoff, &bench, "mutants", step, error) &&
         fail(error, "the build that holds them fails a bench with none selected");
}

/* The variant is in the cache by now, so loading it takes no time, and every trial inherits it. */
static void start_trials(Signoff *signoff, json_t *step) {
  MutantPlan *plan = signoff->mutants;
  FOR_EACH_ITEM(index, step, "chosen") {
    arrput(plan->chosen, (int)json_integer_value(index));
    plan->total += arrlast(plan->chosen) >= 0;
  }
  if (!plan->total || !(plan->variant = combine(signoff, &signoff->trouble))) return;
  progress("mutants: %zu of %" PRIu64 " possible ones are in one build", plan->total,
           count_at(step, "possible"));
  for (size_t i = 0; i < arrlenu(plan->chosen); i++) {
    if (plan->chosen[i] < 0) continue;
    const Mutant *mutant = &plan->mutants.all[plan->chosen[i]];
    json_t *item = add_item(step, "list");
    char *diff = mutant_diff(mutant);
    set_count(item, "selector", i + 1);
    set_place(signoff, item, mutant->file->path, mutant->line);
    set_text(item, "change", "%s", mutant->mutation->what);
    set_text(item, "diff", "%s", diff);
    set_text(item, "fate", "undecided");
    next_trial(signoff, item);
    free(diff);
  }
}

void mutants_start(Signoff *signoff, json_t *step) {
  static const Job job = {STEP_MUTANTS, RANK_MEASURES, .work = build, .then = start_trials};
  MutantPlan *plan = signoff->mutants = xcalloc(1, sizeof *plan);
  plan->folder = xasprintf("%s/mutants", signoff->scratch);
  list_at(step, "list");
  if (!mutants_find(&plan->mutants, &signoff->dut.design, &signoff->trouble)) return;
  job_add(signoff, &job, step, "the mutants' build");
}

/* ---- The verdict ---- */

/* A waiver is not stale just because this seed drew none of its line's survivors. */
static void list_waivers_in_place(const Signoff *signoff, json_t *step) {
  const Mutants *mutants = &signoff->mutants->mutants;
  const Waiver *last = NULL;
  for (const Mutant *mutant = mutants->all; mutant < mutants->all + arrlenu(mutants->all);
       mutant++) {
    char *name = xasprintf("%s:%u", basename(mutant->file->path), mutant->line);
    const Waiver *waiver = waiver_find(signoff->waivers, WAIVE_MUTANT, name, 0);
    if (waiver && waiver != last) set_waiver(add_item(step, "waivers"), last = waiver);
    free(name);
  }
}

static uint64_t count_fate(json_t *step, const char *fate) {
  uint64_t count = 0;
  FOR_EACH_ITEM(item, step, "list") count += has_fate(item, fate);
  set_count(step, fate, count);
  return count;
}

bool mutants_conclude(Signoff *signoff, json_t *step) {
  MutantPlan *plan = signoff->mutants;
  uint64_t explained = 0, total = json_array_size(list_at(step, "list"));
  FOR_EACH_ITEM(item, step, "list") {
    if (has_fate(item, "survived"))
      set_waiver(item, waiver_at_place(signoff, WAIVE_MUTANT, item, ""));
    explained += is_waived(item);
    static const char *const own[] = {"selector", "trials", "status", "too_hard"};
    for (size_t i = 0; i < COUNT_OF(own); i++) json_object_del(item, own[i]);
  }
  json_object_del(step, "chosen");
  list_waivers_in_place(signoff, step);
  set_count(step, "total", total);
  uint64_t killed = count_fate(step, "killed"), equivalent = count_fate(step, "equivalent");
  uint64_t when_small = count_fate(step, "equivalent_when_small");
  uint64_t survived = count_fate(step, "survived"), undecided = count_fate(step, "undecided");
  uint64_t by_prover = 0;
  FOR_EACH_ITEM(item, step, "list") by_prover += json_is_true(json_object_get(item, "by_prover"));
  set_count(step, "killed_by_prover", by_prover);
  double percent = total ? percent_of(killed, killed + survived + undecided) : 0;
  set_count(step, "explained", explained);
  set_count(step, "goal", GOAL_PERCENT);
  json_object_set_new(step, "percent", json_real(percent));
  if (total)
    set_text(step, "summary",
             "%.1f%%: of %" PRIu64 ", %" PRIu64 " killed, %" PRIu64 " equivalent (%" PRIu64
             " proved only at a tiny size), %" PRIu64 " survived (%" PRIu64 " explained)",
             percent, total, killed, equivalent + when_small, when_small, survived, explained);
  else if (json_object_get(step, "possible"))
    set_text(step, "summary", "the design's own files have nothing to mutate");
  if (by_prover)
    set_text(step, "summary", "%s; %" PRIu64 " of the kills took a run from the prover",
             text_at(step, "summary"), by_prover);
  if (undecided)
    set_text(step, "summary", "%s, %" PRIu64 " undecided", text_at(step, "summary"), undecided);
  if (undecided && !signoff->pool.cancelled)
    json_array_append_new(list_at(signoff->report, "no_time_for"),
                          json_sprintf("%" PRIu64 " of the %" PRIu64 " mutants", undecided, total));
  mutants_free(&plan->mutants);
  arrfree(plan->chosen);
  free(plan->folder);
  free(plan);
  return percent_of(killed, killed + survived - explained) >= GOAL_PERCENT;
}
