#include "tb/formal/engine/search.h"

#include "base/alloc.h"

/* Memory grows with the cycles, whether or not the solver finds them hard. */
enum { MAX_CYCLES = 200, MAX_UNROLLED_NODES = 1 << 24 };
enum { FIRST_CONFLICTS = 2000, MOST_CONFLICTS = 1 << 28 };

static void note_witness(const Goals *goals, Unrolling *runs, Sat *sat, Goal *goal) {
  arrfree(goal->witness);
  for (unsigned cycle = 0; cycle < goal->cycles; cycle++)
    for (size_t i = 0; i < arrlenu(goals->watched); i++)
      arrput(goal->witness, sat_value(sat, unrolling_term(runs, goals->watched[i], cycle)));
}

/* A simulator can be made to power on with zeros, so a run from those is the better witness. */
static void find_witness(const Goals *goals, Unrolling *runs, Sat *sat, Goal *goal, Term broken,
                         Budget budget) {
  note_witness(goals, runs, sat, goal);
  Term *terms = word_of(broken);
  for (size_t i = 0; i < arrlenu(runs->unreset); i++) arrput(terms, runs->unreset[i] ^ 1);
  goal->needs_unreset = sat_solve(sat, terms, arrlenu(terms), MOST_CONFLICTS,
                                  budget_part(budget, 0.5)) != ANSWER_POSSIBLE;
  if (!goal->needs_unreset) note_witness(goals, runs, sat, goal);
  arrfree(terms);
}

bool search_goal(const Goals *goals, Unrolling *runs, Sat *sat, Goal *goal, unsigned cycles,
                 int conflicts, Budget budget) {
  while (goal->cycles < cycles) {
    Term holds = unrolling_term(runs, goal->holds, goal->cycles), broken = holds ^ 1;
    Answer answer = sat_solve(sat, &broken, 1, conflicts, budget);
    if (answer == ANSWER_UNDECIDED) return false;
    goal->cycles++;
    if (answer == ANSWER_POSSIBLE) {
      goal->state = GOAL_BROKEN;
      if (goal->wants_witness) find_witness(goals, runs, sat, goal, broken, budget);
      return false;
    }
    sat_add_clause(sat, &holds, 1);
  }
  return true;
}

/* All go forward together, so that a hard goal does not take the time of the easy ones. */
void search_goals(const Goals *goals, Goal **chosen, Budget budget) {
  Unrolling runs;
  unrolling_start(&runs, goals->aig, LIT_NONE);
  Sat sat;
  sat_start(&sat, &runs.flat);
  size_t deepest = MIN(MAX_CYCLES, MAX(MAX_UNROLLED_NODES / arrlenu(goals->aig->nodes), 8));
  for (int conflicts = FIRST_CONFLICTS; conflicts <= MOST_CONFLICTS && !budget_is_spent(budget);) {
    bool has_moved = false, is_over = true;
    for (size_t i = 0; i < arrlenu(chosen); i++) {
      Goal *goal = chosen[i];
      if (goal->state != GOAL_OPEN || goal->cycles >= deepest) continue;
      is_over = false;
      has_moved |= search_goal(goals, &runs, &sat, goal, goal->cycles + 1, conflicts, budget);
    }
    if (is_over) break;
    if (!has_moved) conflicts *= 2;
  }
  sat_free(&sat);
  unrolling_free(&runs);
}
