/* An incremental SAT solver (CaDiCaL) on a graph with no registers, which may go on growing. It is
 * told only of the gates that a question involves. */
#pragma once

#include "base/digest.h"
#include "tb/formal/circuit/aig.h"
#include "tb/formal/engine/budget.h"

typedef enum { ANSWER_UNDECIDED, ANSWER_POSSIBLE, ANSWER_IMPOSSIBLE } Answer;

/* An stb_ds map of the questions that were impossible. Variables are numbered as they are met, so
 * the copies of a part, one for each SM, say, ask the same question, and only the first takes time.
 */
typedef struct {
  Digest key; /* of the clauses and the literals asked for */
  int *value; /* an stb_ds array: those of the literals that had a part in it */
} Refutation;

void refutations_free(Refutation *refutations);

typedef struct {
  const Aig *flat;
  struct CCaDiCaL *solver;
  int *variables, variable_count; /* of each node, or 0 */
  size_t node_count;              /* that `variables` has room for */
  uint8_t *values; /* of each node in the solver's case, and 1 more; 0 until it is asked for */
  size_t value_count;
  const bool
      *is_cut; /* NULL, or for each node: the solver takes it for an input, until it is opened */
  Lit *cuts;   /* those that it does so now */
  int *unsent; /* the clauses since the solver last ran, each ending in 0 */
  Digest sent; /* of all before those */
  Refutation **refutations; /* NULL, or those to consult and add to */
  int *needed;              /* after ANSWER_IMPOSSIBLE, as a refutation's value */
} Sat;

void sat_start(Sat *sat, const Aig *flat);
void sat_free(Sat *sat); /* and leaves it as {0} */

/* From now on, one of them is true. */
void sat_add_clause(Sat *sat, const Lit *lits, size_t count);

/* Whether all can be true together. It gives up after so many conflicts. */
Answer sat_solve(Sat *sat, const Lit *lits, size_t count, int conflicts, Budget budget);

/* Straight after ANSWER_IMPOSSIBLE: whether one of those had a part in it. */
bool sat_needed(const Sat *sat, Lit lit);

/* Straight after ANSWER_POSSIBLE: any literal's value in that case. An input that it does not know
 * is low. */
bool sat_value(Sat *sat, Lit lit);

/* Then too: opens the cuts whose gates would give another value. False if there are none. */
bool sat_open_false_cuts(Sat *sat);
