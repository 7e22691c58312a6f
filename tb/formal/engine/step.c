#include "tb/formal/engine/step.h"

#include "base/alloc.h"

enum { SMALL_GATES = 500 };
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
  size_t nodes = arrlenu(sat->flat->nodes), numbered = arrlenu(sat->variables);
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

static void take_local(InductionStep *step, const StepQuestion *question) {
  uint8_t *reads = supports(&step->sat);
  FOR_EACH_HYPOTHESIS(each, question) {
    bool is_local = reads[each->term / 2] == READS_KNOWN &&
                    each->cost <= (size_t)step->sat.variable_count + SMALL_GATES;
    if ((question->knows_likely ? each->is_likely : is_local || !each->cost) &&
        !is_used(step, each->term))
      arrput(step->used, each->term);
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
    if (broken[i]->cost <= 2 * least + SMALL_GATES) arrput(step->used, broken[i]->term);
  arrfree(broken);
  free(reads);
  return least != SIZE_MAX;
}

/* A proved hypothesis speeds a hard step as a plain fact, but then it is not reported as needed. */
static Answer solve(InductionStep *step, const StepQuestion *question, bool is_hard) {
  Lit *assumed = NULL;
  FOR_EACH_HYPOTHESIS(each, question) {
    if (!is_used(step, each->term)) continue;
    if (each->is_proved && is_hard)
      sat_add_clause(&step->sat, &each->term, 1);
    else
      arrput(assumed, each->term);
  }
  Answer answer =
      sat_solve(&step->sat, assumed, arrlenu(assumed), question->conflicts, question->budget);
  FOR_EACH_HYPOTHESIS(each, question)
  each->is_needed = answer == ANSWER_IMPOSSIBLE && !(each->is_proved && is_hard) &&
                    is_used(step, each->term) && sat_needed(&step->sat, each->term);
  arrfree(assumed);
  return answer;
}

Answer step_try(InductionStep *step, const StepQuestion *question) {
  if (question->goal == LIT_TRUE) return ANSWER_IMPOSSIBLE;
  bool is_hard = step->sat.solver;
  if (!is_hard) sat_start(&step->sat, question->flat);
  step->sat.is_cut = question->is_cut;
  sat_add_clause(&step->sat, &(Lit){question->goal ^ 1}, 1);
  take_local(step, question);
  Answer answer;
  do answer = solve(step, question, is_hard);
  while (answer == ANSWER_POSSIBLE &&
         (take_broken(step, question, true) || sat_open_false_cuts(&step->sat) ||
          take_broken(step, question, false)));
  return answer;
}
