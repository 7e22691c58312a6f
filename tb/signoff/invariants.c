#include "tb/signoff/invariants.h"

#include <float.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/formal/engine/guesses.h"
#include "tb/formal/engine/induction.h"
#include "tb/signoff/claims.h"
#include "tb/signoff/miter.h"

enum { SIMULATED_CYCLES = 2000, FILE_LIMIT = 1 << 20 };

#define SPARE_LEMMA_SECONDS 0.25

typedef struct {
  Model *model;
  double seconds;
} Search;

/* A lemma that no property needs has not been tried. Each gets a moment, by itself. */
static void prove_spare_lemmas(Goals *goals) {
  ClaimsQuestion question = {.first_depth = 1, .last_depth = 2};
  FOR_EACH_IN(goal, goals->goals) {
    if (goal->state == GOAL_PROVED) arrput(question.invariants, goal->holds);
  }
  FOR_EACH_IN(lemma, goals->goals) {
    if (lemma->kind != GOAL_LEMMA || lemma->state != GOAL_OPEN) continue;
    Goals one = {goals->aig, .running = goals->running};
    arrput(one.goals, *lemma);
    question.goals = &one;
    question.budget = (Budget){processor_seconds() + SPARE_LEMMA_SECONDS, DBL_MAX / 2};
    claims_induct(&question);
    if ((lemma->state = one.goals->state) == GOAL_PROVED) arrput(question.invariants, lemma->holds);
    arrfree(one.goals);
  }
  arrfree(question.invariants);
}

/* An entry has one file, with a 1 for each goal that is proved and a 0 for each other. */
static bool write_entry(void *context, const char *folder, Error *error) {
  const Search *search = context;
  char *hints_path = install_path("share/heddle/tb/formal/lemmas/hints.txt");
  char *text = file_read(hints_path, FILE_LIMIT, NULL, error);
  free(hints_path);
  if (!text) return false;
  Hints hints;
  hints_parse(&hints, text);
  free(text);
  Goals *goals = &search->model->goals;
  Budget budget = {processor_seconds() + search->seconds, DBL_MAX / 2};
  induct(goals, &hints, budget);
  prove_spare_lemmas(goals);
  hints_free(&hints);
  char *marks = NULL, *path = xasprintf("%s/proved", folder);
  for (size_t g = 0; g < arrlenu(goals->goals); g++)
    arrput(marks, goals->goals[g].state == GOAL_PROVED ? '1' : '0');
  bool ok = file_write(path, marks, arrlenu(marks), error);
  arrfree(marks);
  free(path);
  return ok;
}

static void simulate(Model *model) {
  Simulation simulation;
  Register *registers = guesses_start(&model->aig);
  for (simulation_start(&simulation, &model->aig, model->groups);
       simulation.cycles < SIMULATED_CYCLES;) {
    simulation_step(&simulation);
    simulation_check(&simulation, &model->goals);
    if (simulation.cycles > 1) guesses_observe(registers, &simulation);
  }
  simulation_free(&simulation);
  guesses_add(registers, &model->goals);
}

bool invariants_prove(Model *model, double seconds, Error *error) {
  Goals *goals = &model->goals;
  for (size_t g = 0; g < arrlenu(goals->goals); g++) {
    Goal *goal = &goals->goals[g];
    goal->wants_witness = false;
    if (goal->kind >= GOAL_ALONE && !goal->is_premise) goal->kind = GOAL_DEFERRED;
  }
  simulate(model);
  Digest key = {0};
  digest_text(&key, HEDDLE_VERSION);
  digest_bytes(&key, (double[]){seconds, SPARE_LEMMA_SECONDS}, 2 * sizeof seconds);
  digest_bytes(&key, model->aig.nodes, arrlenu(model->aig.nodes) * sizeof(Node));
  for (size_t i = 0; i < arrlenu(model->aig.leaves); i++)
    digest_bytes(&key, (Lit[]){model->aig.leaves[i].next, model->aig.leaves[i].initial},
                 2 * sizeof(Lit));
  for (size_t g = 0; g < arrlenu(goals->goals); g++)
    digest_bytes(&key, &goals->goals[g].holds, sizeof(Lit));
  char *entry = cache_get("invariants", key, write_entry, &(Search){model, seconds}, error);
  char *path = entry ? xasprintf("%s/proved", entry) : NULL;
  size_t count = 0;
  char *marks = path ? file_read(path, FILE_LIMIT, &count, error) : NULL;
  bool ok = marks;
  for (size_t g = 0; ok && g < count && g < arrlenu(goals->goals); g++)
    goals->goals[g].state = marks[g] == '1' ? GOAL_PROVED : GOAL_OPEN;
  FOR_EACH_IN(goal, goals->goals) {
    if (ok && goal->is_premise && goal->state != GOAL_PROVED)
      ok = fail(error, "the harness rests on %s, which is not proved", goal->name);
  }
  free(marks);
  free(path);
  free(entry);
  return ok;
}
