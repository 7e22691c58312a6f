#include "tb/formal/solve.h"

#include <limits.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/formal/engine/guesses.h"
#include "tb/formal/engine/induction.h"
#include "tb/formal/engine/memory.h"
#include "tb/formal/engine/pdr.h"
#include "tb/formal/engine/search.h"

enum {
  SIMULATED_GATES = 200 << 20,
  FEWEST_CYCLES = 300,
  MOST_CYCLES = 3000,
  MAX_HINTS_BYTES = 1 << 20
};
enum { WORTH_REMEMBERING = 3 }; /* seconds */

static void announce(const ProofOptions *options, const char *step) {
  if (options->progress) options->progress(options->context, step);
}

static void simulate(Model *model, Budget budget) {
  Simulation simulation;
  Register *registers = guesses_start(&model->aig);
  size_t cycles = MIN(MAX(SIMULATED_GATES / arrlenu(model->aig.nodes), FEWEST_CYCLES), MOST_CYCLES);
  simulation_start(&simulation, &model->aig, model->groups);
  while (simulation.cycles < cycles && (simulation.cycles % 16 || !budget_is_spent(budget))) {
    simulation_step(&simulation);
    simulation_check(&simulation, &model->goals);
    if (simulation.cycles > 1) guesses_observe(registers, &simulation);
  }
  simulation_free(&simulation);
  guesses_add(registers, &model->goals);
  while (arrlenu(model->purposes) < arrlenu(model->goals.goals))
    arrput(model->purposes, ((Purpose){ROLE_LEMMA, 0}));
}

static bool read_hints(Hints *hints, const ProofOptions *options, Error *error) {
  char *path = options->hints ? xstrdup(options->hints)
                              : install_path("share/heddle/tb/formal/lemmas/hints.txt");
  char *text = file_read(path, MAX_HINTS_BYTES, NULL, error);
  bool ok = text;
  if (ok) hints_parse(hints, text);
  free(text);
  free(path);
  return ok;
}

static bool write_hints(const Hints *hints, const char *path, Error *error) {
  Output output;
  if (!output_open(&output, path, FILE_UNGUARDED, error)) return false;
  fputs("# Made by `make proof-hints`. engine/hints.h explains the lines.\n", output.stream);
  hints_print(hints, output.stream);
  return output_commit(&output, error);
}

/* With no register changing, the next cycle is the same one again. */
static bool settle_quiet(Model *model) {
  Goal *goals = model->goals.goals;
  unsigned depth = 1;
  bool is_still = true;
  for (size_t g = 0; g < arrlenu(goals); g++) {
    if (model->purposes[g].role != ROLE_STILL) continue;
    is_still &= goals[g].state == GOAL_PROVED;
    depth = MAX(depth, goals[g].depth);
  }
  for (size_t g = 0; g < arrlenu(goals); g++) {
    if (model->purposes[g].role == ROLE_STILL && goals[g].state == GOAL_OPEN)
      goals[g].kind = GOAL_DEFERRED;
    if (model->purposes[g].role != ROLE_QUIET || goals[g].state != GOAL_OPEN) continue;
    if (is_still ||
        (g && model->purposes[g - 1].role == ROLE_STILL && goals[g - 1].state == GOAL_PROVED)) {
      goals[g].state = GOAL_PROVED;
      goals[g].depth = depth;
    } else {
      goals[g].kind = GOAL_DOUBTFUL;
    }
  }
  return is_still;
}

static Goal **open_goals(Model *model) {
  Goal **open = NULL;
  for (size_t g = 0; g < arrlenu(model->goals.goals); g++) {
    Role role = model->purposes[g].role;
    if (model->goals.goals[g].state == GOAL_OPEN && role != ROLE_LEMMA && role != ROLE_STILL)
      arrput(open, &model->goals.goals[g]);
  }
  return open;
}

static bool try_pdr(Model *model, Budget budget, Error *error) {
  Goal **open = open_goals(model);
  bool ok = true;
  for (size_t i = 0, count = arrlenu(open); ok && i < count; i++) {
    double seconds = budget_left(budget),
           share = MAX(1.0 / (double)(count - i), 2 / MAX(seconds, 2));
    ok = pdr_goal(&model->goals, open[i], budget_part(budget, share), error);
  }
  arrfree(open);
  return ok;
}

static void search(Model *model, Budget budget) {
  Goal **open = open_goals(model);
  if (open) search_goals(&model->goals, open, budget);
  arrfree(open);
}

/* No goal is surer than the premises. */
static void limit_to_premises(Goals *goals) {
  Goal *all = goals->goals, *end = all + arrlenu(all);
  unsigned cycles = UINT_MAX;
  for (const Goal *goal = all; goal < end; goal++)
    if (goal->is_premise && goal->state != GOAL_PROVED)
      cycles = MIN(cycles, goal->state == GOAL_OPEN ? goal->cycles : 0);
  for (Goal *goal = all; cycles < UINT_MAX && goal < end; goal++) {
    if (goal->state == GOAL_BROKEN) continue;
    goal->is_conditional = goal->state == GOAL_PROVED;
    goal->cycles = goal->is_conditional ? cycles : MIN(goal->cycles, cycles);
    goal->state = GOAL_OPEN;
  }
}

bool model_solve(Model *model, Budget budget, const ProofOptions *options, Error *error) {
  announce(options, "random runs");
  simulate(model, budget_part(budget, 0.15));
  announce(options, "induction");
  double start = processor_seconds();
  recall_proofs(&model->goals);
  Hints hints;
  if (!read_hints(&hints, options, error)) return false;
  induct(&model->goals, &hints, budget_part(budget, 0.8));
  if (!settle_quiet(model)) induct(&model->goals, &hints, budget_part(budget, 0.2));
  bool ok = !options->hints || write_hints(&hints, options->hints, error);
  hints_free(&hints);
  announce(options, "bounded search");
  if (options->search_seconds > 0 && budget_left(budget) > options->search_seconds)
    budget = budget_part(budget, options->search_seconds / budget_left(budget));
  search(model, budget_part(budget, 0.5));
  announce(options, "PDR");
  ok = ok && try_pdr(model, budget, error);
  if (processor_seconds() - start > WORTH_REMEMBERING) remember_proofs(&model->goals);
  limit_to_premises(&model->goals);
  return ok;
}
