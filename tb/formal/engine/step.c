#include "tb/formal/engine/step.h"

#include "base/alloc.h"

enum { SMALL_GATES = 500, SPARING_CONFLICTS = 100 };
enum { READS_KNOWN = 1, READS_UNKNOWN = 2 };

#define FOR_EACH_HYPOTHESIS(each, question)       \
  for (Hypothesis *each = (question)->hypotheses; \
       each < (question)->hypotheses + arrlenu((question)->hypotheses); each++)

void step_free(InductionStep *step) {
  sat_free(&step->sat);
  arrfree(step->used);
}

/* For each node, whether it reads any that the solver knows, and any input that it does not. */
static uint8_t *supports(const Sat *sat) {
  size_t nodes = arrlenu(sat->flat->nodes), numbered = sat->node_count;
  uint8_t *reads = xcalloc(nodes, 1);
  for (Lit node = 1; node < nodes; node++) {
    Node gate = sat->flat->nodes[node];
    reads[node] = node < numbered && sat->variables[node] ? READS_KNOWN
                  : gate.left == LIT_NONE                 ? READS_UNKNOWN
                                          : reads[gate.left / 2] | reads[gate.right / 2];
  }
  return reads;
}

static bool is_used(const InductionStep *step, Lit term) {
  for (size_t i = 0; i < arrlenu(step->used); i++)
    if (step->used[i] == term) return true;
  return false;
}

static void take_first(InductionStep *step, const StepQuestion *question) {
  uint8_t *reads = question->knows_likely ? NULL : supports(&step->sat);
  FOR_EACH_HYPOTHESIS(each, question) {
    bool is_local = reads && reads[each->term / 2] == READS_KNOWN && each->cost <= SMALL_GATES;
    if ((is_local || each->is_likely) && !is_used(step, each->term)) arrput(step->used, each->term);
  }
  free(reads);
}

/* Takes the cheapest of those that the solver's case breaks. One that has nothing to do with what
 * the solver knows cannot help. */
static bool take_broken(InductionStep *step, const StepQuestion *question, bool only_local) {
  uint8_t *reads = supports(&step->sat);
  const Hypothesis **broken = NULL;
  size_t least = SIZE_MAX;
  FOR_EACH_HYPOTHESIS(each, question) {
    uint8_t read = reads[each->term / 2];
    if (!(read & READS_KNOWN) || (only_local && read != READS_KNOWN) || is_used(step, each->term) ||
        sat_value(&step->sat, each->term))
      continue;
    arrput(broken, each);
    least = MIN(least, each->cost);
  }
  for (size_t i = 0; i < arrlenu(broken); i++)
    if (broken[i]->cost <= least + least / 2) arrput(step->used, broken[i]->term);
  arrfree(broken);
  free(reads);
  return least != SIZE_MAX;
}

static bool search(InductionStep *step, const StepQuestion *question) {
  step->has_searched = true;
  return take_broken(step, question, true) || sat_open_false_cuts(&step->sat) ||
         take_broken(step, question, false);
}

/* With those marked as needed, but for the group of `spared`. If it follows, it marks those that it
 * did need. */
static Answer solve(InductionStep *step, const StepQuestion *question, const Hypothesis *spared) {
  Lit *assumed = NULL;
  Hypothesis **given = NULL;
  FOR_EACH_HYPOTHESIS(each, question) {
    if (!each->is_needed ||
        (spared && each->group == spared->group && each->cycle == spared->cycle))
      continue;
    arrput(assumed, each->term);
    arrput(given, each);
  }
  Answer answer = sat_solve(&step->sat, assumed, arrlenu(assumed),
                            spared ? SPARING_CONFLICTS : question->conflicts, question->budget);
  if (answer == ANSWER_IMPOSSIBLE) {
    FOR_EACH_HYPOTHESIS(each, question) each->is_needed = false;
    for (size_t i = 0; i < arrlenu(given); i++)
      given[i]->is_needed = sat_needed(&step->sat, given[i]->term);
  }
  arrfree(assumed);
  arrfree(given);
  return answer;
}

/* A search picks up much that plays a part by chance, and all that would have to be proved. */
static void spare(InductionStep *step, const StepQuestion *question) {
  FOR_EACH_HYPOTHESIS(each, question) {
    bool is_first = each->is_needed && each->cost;
    for (const Hypothesis *earlier = question->hypotheses; is_first && earlier < each; earlier++)
      is_first =
          !earlier->is_needed || earlier->group != each->group || earlier->cycle != each->cycle;
    if (is_first) solve(step, question, each);
  }
}

Answer step_try(InductionStep *step, const StepQuestion *question) {
  if (question->goal == LIT_TRUE) return ANSWER_IMPOSSIBLE;
  if (!step->sat.solver) {
    sat_start(&step->sat, question->flat);
    step->has_searched = !question->knows_likely;
  }
  step->sat.is_cut = question->is_cut;
  step->sat.refutations = question->refutations;
  sat_add_clause(&step->sat, &(Lit){question->goal ^ 1}, 1);
  take_first(step, question);
  Answer answer = ANSWER_POSSIBLE;
  for (bool is_refined = true; is_refined;) {
    FOR_EACH_HYPOTHESIS(each, question) each->is_needed = is_used(step, each->term);
    if ((answer = solve(step, question, NULL)) != ANSWER_POSSIBLE) break;
    if (!step->has_searched && sat_open_false_cuts(&step->sat)) continue;
    if (!step->has_searched && !question->may_search) return ANSWER_UNDECIDED;
    is_refined = search(step, question);
  }
  if (answer == ANSWER_IMPOSSIBLE && step->has_searched) spare(step, question);
  return answer;
}
