/* Over time, the proof is of the claims of a miter's machine, in which the registers that random
 * runs tell apart are not shared. Several methods take turns. A claim that one of them breaks sets
 * more apart, or shows that the outputs differ. */
#include "tb/signoff/equivalence.h"

#include <float.h>
#include <limits.h>
#include <string.h>
#include <sys/resource.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/bundled.h"
#include "tb/formal/circuit/aiger.h"
#include "tb/formal/engine/search.h"
#include "tb/signoff/agreements.h"
#include "tb/signoff/claims.h"
#include "tb/signoff/differences.h"
#include "tb/signoff/invariants.h"

enum { LOG_LIMIT = 16 << 20 };
enum { SIMULATED_GATES = 100 << 20, FEWEST_CYCLES = 200, MOST_CYCLES = 2000 };
enum { SHALLOW_DEPTH = 3 };

typedef struct {
  bool is_proved;
  unsigned cycles; /* of a run that breaks it, or 0 */
} AbcAnswer;

/* ABC exits with 0 whatever it finds, and overruns its own time limits. */
static bool ask_abc(const Aig *aig, Lit differs, const char *script, unsigned seconds,
                    AbcAnswer *answer, Error *error) {
  static const char broken[] = "was asserted in frame ";
  char *folder = make_scratch_folder(error), *said = NULL;
  if (!folder) return false;
  char *path = xasprintf("%s/miter.aig", folder), *log = xasprintf("%s/log.txt", folder);
  Process abc = {.folder = folder, .log = log};
  bool ok = aiger_write(aig, &differs, 1, path, error) && bundled_program(&abc, "yosys-abc", error);
  process_add(&abc, "-s", "-c");
  process_addf(&abc, "read_aiger miter.aig; %s; print_status", script);
  if (ok && (ok = process_start(&abc, error))) {
    prlimit(abc.pid, RLIMIT_CPU, &(struct rlimit){seconds, seconds}, NULL);
    process_wait(&abc);
    ok = (said = file_read(log, LOG_LIMIT, NULL, error));
  }
  const char *frame = ok ? strstr(said, broken) : NULL;
  *answer = (AbcAnswer){ok && strstr(said, "Status = 1"),
                        frame ? 1 + (unsigned)strtoul(frame + strlen(broken), NULL, 10) : 0};
  process_free(&abc);
  free(said);
  free(log);
  free(path);
  remove_scratch_folder(folder);
  return ok;
}

/* ---- In a cycle ---- */

bool equivalence_in_a_cycle(const Design *original, const Design *mutant, unsigned seconds,
                            Equivalence *verdict, Error *error) {
  Miter miter;
  Machine machine = {0};
  bool ok = miter_open_bare(&miter, original, error) && miter_add_mutant(&miter, mutant, error);
  if (ok) {
    machine_build(&machine, &miter, SHARE_REGISTERS);
    FOR_EACH_IN(leaf, machine.aig.leaves) leaf->next = leaf->initial = LIT_NONE;
    Lit differs = machine.fails;
    AbcAnswer answer = {.is_proved = differs == LIT_FALSE};
    *verdict = answer.is_proved ? EQUIVALENCE_IDENTICAL : EQUIVALENCE_EACH_CYCLE;
    ok = answer.is_proved ||
         ask_abc(&machine.aig, differs, "comb; cone -O 0; iprove", seconds, &answer, error);
    if (!answer.is_proved) *verdict = EQUIVALENCE_UNKNOWN;
  }
  machine_free(&machine);
  miter_free(&miter);
  return ok;
}

/* ---- Over time ---- */

#define PDR "&get; &scl; &put; dc2; pdr"

typedef struct {
  Miter miter;
  unsigned cycles; /* of the random runs */
  Machine machine;
  Goals goals; /* one: that nothing fails */
  Word guesses;
} Proof;

static Word invariants_of(const Miter *miter, Machine *machine) {
  Word invariants = NULL;
  FOR_EACH_IN(goal, miter->model.goals.goals) {
    if (goal->state == GOAL_PROVED)
      arrput(invariants,
             aig_or(&machine->aig, machine->started ^ 1, machine_lit(machine, goal->holds)));
  }
  return invariants;
}

static void set_goal(Proof *proof) {
  Machine *machine = &proof->machine;
  machine_build(machine, &proof->miter, SHARE_REGISTERS);
  proof->goals = (Goals){&machine->aig, .running = machine->started};
  FOR_EACH_IN(leaf, machine->aig.leaves) arrput(proof->goals.watched, leaf->self);
  arrput(proof->goals.goals, ((Goal){machine->fails ^ 1, .wants_witness = true}));
  proof->guesses = agreements_guess(machine, &proof->miter, proof->cycles, true);
}

static void forget_goal(Proof *proof) {
  arrfree(proof->goals.goals->witness);
  arrfree(proof->goals.goals);
  arrfree(proof->goals.watched);
  arrfree(proof->guesses);
  machine_free(&proof->machine);
}

static bool induct_at(Proof *proof, unsigned first, unsigned last, Budget budget) {
  ClaimsQuestion question = {&proof->goals,  invariants_of(&proof->miter, &proof->machine),
                             proof->guesses, first,
                             last,           budget};
  claims_induct(&question);
  arrfree(question.invariants);
  return true;
}

static bool shallow_induction(Proof *proof, Budget budget, Error *error) {
  (void)error;
  return induct_at(proof, 1, SHALLOW_DEPTH, budget);
}

static bool guess_more(Proof *proof, Budget budget, Error *error) {
  Word more = agreements_guess(&proof->machine, &proof->miter, proof->cycles, false);
  FOR_EACH_IN(guess, more) arrput(proof->guesses, *guess);
  bool any = more;
  arrfree(more);
  return !any || shallow_induction(proof, budget, error);
}

static bool deep_induction(Proof *proof, Budget budget, Error *error) {
  (void)error;
  return induct_at(proof, SHALLOW_DEPTH + 1, MAX_DEPTH, budget);
}

static unsigned whole_seconds(Budget budget) { return (unsigned)MAX(budget_left(budget), 1); }

/* That the invariants have held so far, of those that bring in no register beyond the claims' cone.
 */
static Lit local_invariants_held(const Miter *miter, Machine *machine) {
  Aig *aig = &machine->aig;
  Word invariants = invariants_of(miter, machine);
  bool *is_near = aig_cone(aig, &machine->fails, 1, true),
       *is_far = xcalloc(arrlenu(aig->nodes), sizeof *is_far);
  for (Lit node = 1; node < arrlenu(aig->nodes); node++) {
    const Leaf *leaf = aig_leaf_of(aig, 2 * node);
    is_far[node] = leaf ? leaf->next != LIT_NONE && !is_near[node]
                        : is_far[aig->nodes[node].left / 2] || is_far[aig->nodes[node].right / 2];
  }
  Lit was_broken = aig_leaf(aig, "", 0), held = was_broken ^ 1;
  FOR_EACH_IN(each, invariants) held = is_far[*each / 2] ? held : aig_and(aig, held, *each);
  aig_leaf_of(aig, was_broken)->initial = LIT_FALSE;
  aig_leaf_of(aig, was_broken)->next = held ^ 1;
  arrfree(invariants);
  free(is_near);
  free(is_far);
  return held;
}

/* PDR is far quicker without the harness, but a run that it then finds may not be possible. */
static bool bare_pdr(Proof *proof, Budget budget, Error *error) {
  Machine machine;
  machine_build(&machine, &proof->miter, SHARE_AND_FREE_INPUTS);
  Lit fails = aig_and(&machine.aig, machine.fails, local_invariants_held(&proof->miter, &machine));
  AbcAnswer answer;
  bool ok = ask_abc(&machine.aig, fails, PDR, whole_seconds(budget), &answer, error);
  if (ok && answer.is_proved) proof->goals.goals->state = GOAL_PROVED;
  machine_free(&machine);
  return ok;
}

/* ABC's run is found again here, where its inputs have names. */
static bool whole_pdr(Proof *proof, Budget budget, Error *error) {
  Goal *goal = proof->goals.goals;
  AbcAnswer answer;
  if (!ask_abc(&proof->machine.aig, goal->holds ^ 1, PDR, whole_seconds(budget), &answer, error))
    return false;
  if (answer.is_proved) goal->state = GOAL_PROVED;
  if (!answer.cycles) return true;
  Unrolling runs;
  unrolling_start(&runs, &proof->machine.aig, LIT_NONE);
  Sat sat;
  sat_start(&sat, &runs.flat);
  Goal again = {goal->holds, .wants_witness = true, .cycles = answer.cycles - 1};
  search_goal(&proof->goals, &runs, &sat, &again, answer.cycles, INT_MAX, budget_part(budget, 2));
  if (again.state == GOAL_BROKEN) *goal = again;
  sat_free(&sat);
  unrolling_free(&runs);
  return true;
}

static const struct {
  bool (*try)(Proof *proof, Budget budget, Error *error);
  double share; /* of the time that is left */
} methods[] = {{shallow_induction, 0.2},
               {guess_more, 0.2},
               {bare_pdr, 0.12},
               {deep_induction, 0.25},
               {whole_pdr, 0.7}};

static bool decide(Proof *proof, Budget budget, Equivalence *verdict, Trace *run, Error *error) {
  size_t cycles = SIMULATED_GATES / arrlenu(proof->miter.model.aig.nodes);
  proof->cycles = (unsigned)MIN(MAX(cycles, FEWEST_CYCLES), MOST_CYCLES);
  differences_find(&proof->miter, NULL, proof->cycles, run);
  *verdict = EQUIVALENCE_UNKNOWN;
  bool ok = true;
  for (bool goes_on = true; ok && goes_on && !run->steps && !budget_is_spent(budget);) {
    set_goal(proof);
    const Goal *goal = proof->goals.goals;
    for (size_t i = 0; ok && goal->state == GOAL_OPEN && i < COUNT_OF(methods); i++)
      ok = methods[i].try(proof, budget_part(budget, methods[i].share), error);
    if (goal->state == GOAL_PROVED) *verdict = EQUIVALENCE_OVER_TIME;
    if ((goes_on = goal->state == GOAL_BROKEN))
      differences_find(&proof->miter, goal->witness, FEWEST_CYCLES, run);
    forget_goal(proof);
  }
  if (run->steps) *verdict = EQUIVALENCE_REFUTED;
  return ok;
}

static bool is_identical(const Miter *miter) {
  Machine machine;
  machine_build(&machine, miter, SHARE_REGISTERS);
  bool is_same = machine.fails == LIT_FALSE;
  machine_free(&machine);
  return is_same;
}

bool equivalence_over_time(const Design *original, const Design *mutant, EquivalenceEffort effort,
                           Equivalence *verdict, Trace *run, Error *error) {
  Proof proof = {0};
  *verdict = EQUIVALENCE_IDENTICAL;
  bool ok = miter_open_harnessed(&proof.miter, original, error) &&
            invariants_prove(&proof.miter.model, effort.invariants, error) &&
            miter_add_mutant(&proof.miter, mutant, error);
  Budget budget = {processor_seconds() + effort.mutant, DBL_MAX / 2};
  ok = ok && (is_identical(&proof.miter) || decide(&proof, budget, verdict, run, error));
  miter_free(&proof.miter);
  return ok;
}
