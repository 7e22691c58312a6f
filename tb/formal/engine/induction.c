#include "tb/formal/engine/induction.h"

#include <string.h>

#include "base/alloc.h"
#include "tb/formal/circuit/netlist.h"
#include "tb/formal/engine/memory.h"
#include "tb/formal/engine/search.h"
#include "tb/formal/engine/step.h"

enum { FIRST_CONFLICTS = 4000, HINTED_CONFLICTS = 200000, MOST_CONFLICTS = 1 << 28 };
enum { WORTH_A_BATCH = 15 }; /* seconds */

#define BLOCK_MARK ".g_"

typedef enum { SET_ASIDE, UNWANTED, UNTRIED, UNDECIDED, PASSED } Progress;

typedef struct {
  Progress progress;
  unsigned depth;
  bool is_doubted;
  size_t gates;
  size_t family,
      family_size;   /* the goals whose names differ only in their indices; the first's number */
  size_t *needs;     /* the goals that its step relied on */
  size_t key;        /* of its hints */
  const char *block; /* the first generate block in its name, as in "g_sm[3]..."; or NULL */
  InductionStep step;
} Attempt;

typedef struct {
  Goals *goals;
  Hints *hints;
  size_t count;
  Attempt *attempts;
  Unrolling runs, steps;
  bool *is_cut;     /* of each node of the steps */
  int conflicts;    /* that this round allows a step, */
  unsigned deepest; /* and how deep */
  Budget budget;
  Refutation *refutations;
} Induction;

/* ---- One goal ---- */

static void reopen_users(Induction *induction, size_t goal) {
  for (Attempt *user = induction->attempts; user < induction->attempts + induction->count; user++)
    for (size_t i = 0; user->progress == PASSED && i < arrlenu(user->needs); i++)
      if (user->needs[i] == goal) user->progress = UNTRIED;
}

static void set_aside(Induction *induction, size_t goal) {
  induction->attempts[goal].progress = SET_ASIDE;
  reopen_users(induction, goal);
}

/* The rest of a wanted goal's family would fail too. One that has failed, with no hint that it will
 * pass later, is not to be relied on. */
static void deepen(Induction *induction, size_t goal) {
  static const unsigned deepest[] = {[GOAL_GUESS] = 1,
                                     [GOAL_LEMMA] = 1,
                                     [GOAL_WANTED] = MAX_DEPTH,
                                     [GOAL_ALONE] = MAX_DEPTH,
                                     [GOAL_DOUBTFUL] = 2};
  Attempt failed = induction->attempts[goal];
  GoalKind kind = induction->goals->goals[goal].kind;
  bool has_hope = !failed.depth;
  for (unsigned depth = failed.depth + 1; depth <= MAX_DEPTH; depth++)
    has_hope |= induction->hints->keys[failed.key].has_passed[depth];
  for (size_t g = 0; g < induction->count; g++) {
    Attempt *each = &induction->attempts[g];
    bool is_like = kind == GOAL_WANTED && failed.depth && each->family == failed.family &&
                   each->depth == failed.depth &&
                   (each->progress == UNTRIED || each->progress == UNDECIDED);
    if (g != goal && !is_like) continue;
    step_free(&each->step);
    each->depth += each->depth < 4 ? 1 : 2;
    each->is_doubted = !has_hope;
    if (each->depth > deepest[kind]) each->progress = SET_ASIDE;
    if (each->is_doubted || each->progress == SET_ASIDE) reopen_users(induction, g);
  }
}

/* Lemmas about one SM, say, need each other, in whichever module they are; and seldom another SM's.
 */
typedef enum { KIN_STRANGERS, KIN_SIBLINGS, KIN_COUSINS } Kinship;
enum {
  COUSIN_PENALTY = 100,
  USUAL_FAMILY = 64
}; /* so that a small design's hints suit a large one */

static Kinship kinship_of(const Attempt *a, const Attempt *b) {
  Kinship kinship = KIN_STRANGERS;
  for (const char *ours = a->block, *theirs = b->block;
       ours && theirs && !strncmp(ours, theirs, strcspn(ours, "[") + 1);
       ours = strstr(ours + 1, BLOCK_MARK), theirs = strstr(theirs + 1, BLOCK_MARK)) {
    if (strncmp(ours, theirs, strcspn(ours, "]") + 1) != 0) return KIN_COUSINS;
    kinship = KIN_SIBLINGS;
  }
  return kinship;
}

/* A fixed order lets one goal rely on another in the same cycle, with no circle. */
static bool comes_before(const Goal *a, const Goal *b) {
  if (a->level != b->level) return a->level < b->level;
  if (a->kind != b->kind) return a->kind < b->kind;
  return a->kind == GOAL_LEMMA ? strverscmp(a->name, b->name) < 0 : a < b;
}

static unsigned cycles_to_assume(const Induction *induction, size_t other, size_t goal) {
  const Goal *known = &induction->goals->goals[other], *own = &induction->goals->goals[goal];
  unsigned depth = induction->attempts[goal].depth;
  if (other == goal) return depth;
  if (known->kind >= GOAL_ALONE) return 0;
  if (known->state == GOAL_PROVED) return depth + 1;
  if (induction->attempts[other].progress == SET_ASIDE || induction->attempts[other].is_doubted)
    return 0;
  return depth + comes_before(known, own);
}

static void mark_cuts(Induction *induction, unsigned depth) {
  Term *terms = NULL;
  for (size_t i = 0; i < arrlenu(induction->goals->cuts); i++)
    for (unsigned cycle = 0; cycle <= depth; cycle++)
      arrput(terms, unrolling_term(&induction->steps, induction->goals->cuts[i], cycle));
  while (arrlenu(induction->is_cut) < arrlenu(induction->steps.flat.nodes))
    arrput(induction->is_cut, false);
  for (size_t i = 0; i < arrlenu(terms); i++) induction->is_cut[terms[i] / 2] = true;
  arrfree(terms);
}

static Hint hint_for(const Induction *induction, const Attempt *attempt,
                     const Hypothesis *hypothesis) {
  const Attempt *other = &induction->attempts[hypothesis->goal];
  return (Hint){other->key, hypothesis->cycle,
                other == attempt || kinship_of(attempt, other) == KIN_SIBLINGS};
}

static Hypothesis *hypotheses_for(Induction *induction, size_t goal) {
  const Attempt *attempt = &induction->attempts[goal];
  const Goal *goals = induction->goals->goals;
  Hypothesis *hypotheses = NULL;
  for (size_t g = 0; g < induction->count; g++) {
    const Attempt *other = &induction->attempts[g];
    Kinship kinship = kinship_of(attempt, other);
    size_t copies = g == goal                 ? 0
                    : kinship == KIN_SIBLINGS ? 1
                    : other->block            ? MAX(other->family_size, USUAL_FAMILY)
                                              : other->family_size;
    Hypothesis each = {
        .goal = g,
        .group = other->family,
        .cost = other->gates * copies * (kinship == KIN_COUSINS ? COUSIN_PENALTY : 1)};
    for (each.cycle = cycles_to_assume(induction, g, goal); each.cycle--;) {
      each.term = unrolling_term(&induction->steps, goals[g].holds, each.cycle);
      each.is_likely = g == goal || hints_have(induction->hints, attempt->key, attempt->depth,
                                               hint_for(induction, attempt, &each));
      arrput(hypotheses, each);
    }
  }
  return hypotheses;
}

/* What a step has needed is wanted too. */
static void note_needs(Induction *induction, Attempt *attempt, const Hypothesis *hypotheses) {
  induction->hints->keys[attempt->key].has_passed[attempt->depth] = true;
  for (const Hypothesis *each = hypotheses; each < hypotheses + arrlenu(hypotheses); each++) {
    if (!each->is_needed) continue;
    Attempt *other = &induction->attempts[each->goal];
    arrput(attempt->needs, each->goal);
    if (other != attempt)
      hints_add(induction->hints, attempt->key, attempt->depth, hint_for(induction, attempt, each));
    if (other->progress == UNWANTED) other->progress = UNTRIED;
  }
}

static Answer try_step(Induction *induction, size_t goal) {
  Attempt *attempt = &induction->attempts[goal];
  const Goal *goals = induction->goals->goals;
  Hypothesis *hypotheses = hypotheses_for(induction, goal);
  Term term = unrolling_term(&induction->steps, goals[goal].holds, attempt->depth);
  mark_cuts(induction, attempt->depth);
  StepQuestion question = {
      &induction->steps.flat,
      induction->is_cut,
      &induction->refutations,
      term,
      induction->hints->keys[attempt->key].has_passed[attempt->depth],
      induction->deepest > 1,
      hypotheses,
      MAX(induction->conflicts,
          induction->hints->keys[attempt->key].has_passed[attempt->depth] ? HINTED_CONFLICTS : 0),
      budget_part(induction->budget, 0.2)};
  Answer answer = step_try(&attempt->step, &question);
  arrfree(attempt->needs);
  if (answer == ANSWER_IMPOSSIBLE) note_needs(induction, attempt, hypotheses);
  if (answer != ANSWER_UNDECIDED) step_free(&attempt->step);
  arrfree(hypotheses);
  return answer;
}

static bool try_base(Induction *induction, Goal *goal, unsigned depth) {
  if (!depth) return true;
  Sat sat;
  sat_start(&sat, &induction->runs.flat);
  bool holds = search_goal(induction->goals, &induction->runs, &sat, goal, depth + 1,
                           MOST_CONFLICTS, budget_part(induction->budget, 0.3));
  sat_free(&sat);
  return holds;
}

static void try_goal(Induction *induction, size_t g) {
  Attempt *attempt = &induction->attempts[g];
  Goal *goal = &induction->goals->goals[g];
  Answer answer = try_step(induction, g);
  if (answer == ANSWER_IMPOSSIBLE) {
    attempt->progress = PASSED;
    attempt->is_doubted = false;
    if (!try_base(induction, goal, attempt->depth)) set_aside(induction, g);
  } else if (answer == ANSWER_POSSIBLE ||
             (!attempt->depth && induction->hints->keys[attempt->key].has_passed[1])) {
    /* Where a hint says that it will pass, this costs less than a search for hypotheses. */
    deepen(induction, g);
  } else {
    /* The rest of its family would be as hard. */
    for (Attempt *each = induction->attempts; each < induction->attempts + induction->count; each++)
      if (each->family == attempt->family && each->progress == UNTRIED) each->progress = UNDECIDED;
  }
}

/* ---- All of them ---- */

/* The goals that have passed, and rely only on each other and on what is proved. */
static bool *closed_set(const Induction *induction) {
  const Goal *goals = induction->goals->goals;
  bool *stands = xcalloc(induction->count, sizeof *stands);
  for (size_t g = 0; g < induction->count; g++)
    stands[g] = induction->attempts[g].progress == PASSED || goals[g].state == GOAL_PROVED;
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = false;
    for (size_t g = 0; g < induction->count; g++)
      for (size_t i = 0; stands[g] && i < arrlenu(induction->attempts[g].needs); i++)
        if (!stands[induction->attempts[g].needs[i]]) {
          stands[g] = false;
          has_shrunk = true;
        }
  }
  return stands;
}

static void settle(Induction *induction) {
  bool *is_proved = closed_set(induction);
  for (size_t g = 0; g < induction->count; g++) {
    Goal *goal = &induction->goals->goals[g];
    Attempt *attempt = &induction->attempts[g];
    if (attempt->progress == PASSED) goal->depth = MAX(attempt->depth, 1);
    if (attempt->progress != PASSED || !is_proved[g]) continue;
    goal->state = GOAL_PROVED;
    attempt->progress = SET_ASIDE;
  }
  free(is_proved);
}

/* Guesses come first, since they may be false, and then the steps that have hints. Large families
 * come after small ones, so that they hold up nothing else. */
static size_t turn_of(const Induction *induction, size_t g) {
  const Attempt *attempt = &induction->attempts[g];
  bool is_new = attempt->depth && !induction->hints->keys[attempt->key].has_passed[attempt->depth];
  if (induction->goals->goals[g].kind == GOAL_GUESS) return 0;
  return (is_new ? attempt->depth * 1000 : 1) + MIN(attempt->family_size, 999);
}

static void try_untried(Induction *induction) {
  while (!budget_is_spent(induction->budget)) {
    size_t next = SIZE_MAX;
    for (size_t g = 0; g < induction->count; g++) {
      const Attempt *attempt = &induction->attempts[g];
      if (attempt->progress == UNTRIED && attempt->depth <= induction->deepest &&
          (next == SIZE_MAX || turn_of(induction, g) < turn_of(induction, next)))
        next = g;
    }
    if (next == SIZE_MAX) break;
    try_goal(induction, next);
  }
  settle(induction);
}

static bool reopen_the_rest(Induction *induction) {
  bool has_any = false;
  for (Attempt *each = induction->attempts; each < induction->attempts + induction->count; each++) {
    if (each->progress == UNDECIDED) each->progress = UNTRIED;
    has_any |= each->progress == UNTRIED;
  }
  return has_any;
}

static bool give_up_the_rest(Induction *induction) {
  size_t *unfinished = NULL;
  for (size_t g = 0; g < induction->count; g++)
    if (induction->attempts[g].progress == UNTRIED || induction->attempts[g].progress == UNDECIDED)
      arrput(unfinished, g);
  for (size_t i = 0; i < arrlenu(unfinished); i++) set_aside(induction, unfinished[i]);
  bool has_any = unfinished;
  arrfree(unfinished);
  return has_any;
}

enum { CUT = INT32_MAX };

/* Gives each node that it counts the mark, unless that has CUT. */
static size_t gates_up_to_cuts(const Aig *aig, Lit root, uint32_t *marks, uint32_t mark) {
  size_t gates = 1;
  Lit *pending = word_of(root);
  while (arrlenu(pending)) {
    Lit lit = arrpop(pending);
    if (!aig_is_gate(aig, lit) || marks[lit / 2] == mark || marks[lit / 2] == CUT) continue;
    marks[lit / 2] = mark;
    gates++;
    arrput(pending, aig_node(aig, lit).left);
    arrput(pending, aig_node(aig, lit).right);
  }
  arrfree(pending);
  return gates;
}

static void start_attempts(Induction *induction) {
  uint32_t *marks = xcalloc(arrlenu(induction->goals->aig->nodes), sizeof *marks);
  for (size_t i = 0; i < arrlenu(induction->goals->cuts); i++)
    marks[induction->goals->cuts[i] / 2] = CUT;
  struct {
    char *key;
    size_t value;
  } *families = NULL;
  sh_new_strdup(families);
  for (size_t g = 0; g < induction->count; g++) {
    const Goal *goal = &induction->goals->goals[g];
    char *stem = name_without_indices(goal->name);
    if ((goal->kind != GOAL_LEMMA && goal->kind != GOAL_WANTED) || shgeti(families, stem) < 0)
      shput(families, stem, g);
    induction->attempts[g] = (Attempt){
        goal->state != GOAL_OPEN || goal->kind == GOAL_DEFERRED ? SET_ASIDE
        : goal->kind <= GOAL_LEMMA                              ? UNWANTED
                                                                : UNTRIED,
        .depth = goal->kind <= GOAL_LEMMA && !goal->level,
        .gates = gates_up_to_cuts(induction->goals->aig, goal->holds, marks, (uint32_t)g + 1),
        .family = shget(families, stem)};
    induction->attempts[shget(families, stem)].family_size++;
    induction->attempts[g].block = goal->kind == GOAL_LEMMA ? strstr(goal->name, BLOCK_MARK) : NULL;
    induction->attempts[g].key =
        hints_key(induction->hints, goal->name, goal->kind == GOAL_ALONE ? "still:" : "");
    free(stem);
  }
  for (Attempt *each = induction->attempts; each < induction->attempts + induction->count; each++) {
    const bool *has_passed = induction->hints->keys[each->key].has_passed;
    each->family_size = induction->attempts[each->family].family_size;
    if (!has_passed[0] && has_passed[1]) each->depth = 1;
  }
  shfree(families);
  free(marks);
}

/* The last of the time is for the goals that relied on one that proves too hard. */
void induct(Goals *goals, Hints *hints, Budget budget) {
  size_t count = arrlenu(goals->goals);
  Induction induction = {goals,
                         hints,
                         count,
                         xcalloc(count, sizeof(Attempt)),
                         .conflicts = FIRST_CONFLICTS,
                         .deepest = 1,
                         .budget = budget_part(budget, 0.85)};
  double start = processor_seconds();
  recall_refutations(&induction.refutations);
  size_t recalled = hmlenu(induction.refutations);
  unrolling_start(&induction.runs, goals->aig, LIT_NONE);
  unrolling_start(&induction.steps, goals->aig, goals->running);
  start_attempts(&induction);
  while (!budget_is_spent(induction.budget) && reopen_the_rest(&induction)) {
    try_untried(&induction);
    induction.conflicts = MIN(2 * induction.conflicts, MOST_CONFLICTS);
    induction.deepest++;
  }
  induction.budget = budget;
  induction.conflicts = 4 * FIRST_CONFLICTS;
  induction.deepest = 2;
  while (give_up_the_rest(&induction)) try_untried(&induction);
  if (processor_seconds() - start > WORTH_A_BATCH)
    remember_refutations(induction.refutations, recalled);

  unrolling_free(&induction.runs);
  unrolling_free(&induction.steps);
  for (size_t g = 0; g < count; g++) {
    arrfree(induction.attempts[g].needs);
    step_free(&induction.attempts[g].step);
  }
  arrfree(induction.is_cut);
  refutations_free(induction.refutations);
  free(induction.attempts);
}
