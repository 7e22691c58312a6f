#include "tb/signoff/claims.h"

#include "base/alloc.h"
#include "tb/formal/engine/search.h"
#include "tb/signoff/miter.h"

enum { CLAIM_CONFLICTS = 100000, GUESS_CONFLICTS = 10000 };

typedef enum { UNTRIED, PASSED, DROPPED } Progress;

typedef struct {
  Lit holds;
  Progress progress; /* at this depth */
  size_t *needs;     /* the others that its step relied on */
} Hypothesis;

typedef struct {
  const ClaimsQuestion *question;
  unsigned depth;
  Unrolling runs, steps;
  Sat base, step;
  Hypothesis *hypotheses; /* the claims, and then each guess */
} Induction;

/* In the case that the step's solver has found. */
static bool is_true(Induction *induction, Lit lit, unsigned cycle) {
  return sat_value(&induction->step, unrolling_term(&induction->steps, lit, cycle));
}

/* Returns whether there were any. */
static bool add_broken_invariants(Induction *induction) {
  Term *broken = NULL;
  for (unsigned cycle = 0; cycle <= induction->depth; cycle++) {
    FOR_EACH_IN(invariant, induction->question->invariants) {
      if (!is_true(induction, *invariant, cycle))
        arrput(broken, unrolling_term(&induction->steps, *invariant, cycle));
    }
  }
  FOR_EACH_IN(term, broken) sat_add_clause(&induction->step, term, 1);
  bool any = broken;
  arrfree(broken);
  return any;
}

/* Whether it can be false after `depth` cycles in which all held that are not dropped. */
static Answer try_step(Induction *induction, Hypothesis *tried, int conflicts) {
  Term *terms = word_of(unrolling_term(&induction->steps, tried->holds, induction->depth) ^ 1);
  size_t *numbers = NULL;
  FOR_EACH_IN(each, induction->hypotheses) {
    for (unsigned cycle = 0; each->progress != DROPPED && cycle < induction->depth; cycle++) {
      arrput(terms, unrolling_term(&induction->steps, each->holds, cycle));
      arrput(numbers, (size_t)(each - induction->hypotheses));
    }
  }
  Answer answer;
  do
    answer =
        sat_solve(&induction->step, terms, arrlenu(terms), conflicts, induction->question->budget);
  while (answer == ANSWER_POSSIBLE && add_broken_invariants(induction));
  arrfree(tried->needs);
  for (size_t i = 0; answer == ANSWER_IMPOSSIBLE && i < arrlenu(numbers); i++)
    if (sat_needed(&induction->step, terms[i + 1])) arrput(tried->needs, numbers[i]);
  arrfree(terms);
  arrfree(numbers);
  return answer;
}

static bool try_base(Induction *induction, Goal *goal) {
  return search_goal(induction->question->goals, &induction->runs, &induction->base, goal,
                     induction->depth + 1, CLAIM_CONFLICTS, induction->question->budget);
}

/* The nearest to the claims of those that they rest on, and whose own step does not stand; or NULL.
 */
static Hypothesis *next_to_try(const Induction *induction) {
  Hypothesis *all = induction->hypotheses, *next = NULL;
  bool *is_met = xcalloc(arrlenu(all), sizeof *is_met);
  size_t *queue = NULL;
  arrput(queue, 0);
  for (size_t i = 0; !next && i < arrlenu(queue); i++) {
    Hypothesis *each = &all[queue[i]];
    if (each->progress != PASSED) next = each;
    FOR_EACH_IN(need, each->needs) {
      if (all[*need].progress == DROPPED) next = each;
      if (!is_met[*need]) arrput(queue, *need);
      is_met[*need] = true;
    }
  }
  arrfree(queue);
  free(is_met);
  return next;
}

static void try_guess(Induction *induction, Hypothesis *guess) {
  Answer answer = try_step(induction, guess, GUESS_CONFLICTS);
  for (size_t i = 1; answer == ANSWER_POSSIBLE && i < arrlenu(induction->hypotheses); i++)
    if (!is_true(induction, induction->hypotheses[i].holds, induction->depth))
      induction->hypotheses[i].progress = DROPPED;
  bool passed = answer == ANSWER_IMPOSSIBLE && try_base(induction, &(Goal){.holds = guess->holds});
  guess->progress = passed ? PASSED : DROPPED;
}

static bool try_depth(Induction *induction) {
  FOR_EACH_IN(each, induction->hypotheses) each->progress = UNTRIED;
  for (Hypothesis *next; (next = next_to_try(induction));)
    if (next != induction->hypotheses)
      try_guess(induction, next);
    else if (try_step(induction, next, CLAIM_CONFLICTS) == ANSWER_IMPOSSIBLE)
      next->progress = PASSED;
    else
      return false;
  return true;
}

void claims_induct(const ClaimsQuestion *question) {
  const Goals *goals = question->goals;
  Induction induction = {question, .depth = question->first_depth};
  unrolling_start(&induction.runs, goals->aig, LIT_NONE);
  unrolling_start(&induction.steps, goals->aig, goals->running);
  sat_start(&induction.base, &induction.runs.flat);
  sat_start(&induction.step, &induction.steps.flat);
  Goal *all = goals->goals;
  arrput(induction.hypotheses, ((Hypothesis){.holds = all->holds}));
  FOR_EACH_IN(guess, question->guesses)
  arrput(induction.hypotheses, ((Hypothesis){.holds = *guess}));
  for (; induction.depth <= question->last_depth && all->state == GOAL_OPEN &&
         try_base(&induction, all);
       induction.depth++)
    if (try_depth(&induction)) all->state = GOAL_PROVED;
  sat_free(&induction.base);
  sat_free(&induction.step);
  unrolling_free(&induction.runs);
  unrolling_free(&induction.steps);
  FOR_EACH_IN(each, induction.hypotheses) arrfree(each->needs);
  arrfree(induction.hypotheses);
}
