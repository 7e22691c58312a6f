#include "tb/formal/engine/unrolling.h"

#include "base/alloc.h"

void unrolling_start(Unrolling *unrolling, const Aig *aig, Lit running) {
  *unrolling = (Unrolling){.aig = aig, .running = running};
  aig_start(&unrolling->flat);
}

void unrolling_free(Unrolling *unrolling) {
  aig_free(&unrolling->flat);
  for (size_t i = 0; i < arrlenu(unrolling->cycles); i++) free(unrolling->cycles[i]);
  arrfree(unrolling->cycles);
  arrfree(unrolling->unreset);
}

typedef struct {
  Lit lit;
  unsigned cycle;
} Moment;

/* The term, or else LIT_NONE, and then it goes on the stack of those to be made. */
static Term known(const Unrolling *unrolling, Moment moment, Moment **stack) {
  Term term = unrolling->cycles[moment.cycle][moment.lit / 2];
  if (term != LIT_NONE) return term ^ (moment.lit & 1);
  arrput(*stack, moment);
  return LIT_NONE;
}

static Term leaf_term(Unrolling *unrolling, const Leaf *leaf, unsigned cycle, Moment **stack) {
  if (leaf->next == LIT_NONE) return aig_leaf(&unrolling->flat, "", 0);
  if (cycle) return known(unrolling, (Moment){leaf->next, cycle - 1}, stack);
  if (leaf->self == unrolling->running) return LIT_TRUE;
  if (unrolling->running == LIT_NONE && leaf->initial != LIT_NONE) return leaf->initial;
  arrput(unrolling->unreset, aig_leaf(&unrolling->flat, "", 0));
  return arrlast(unrolling->unreset);
}

static Term gate_term(Unrolling *unrolling, Node gate, unsigned cycle, Moment **stack) {
  Term left = known(unrolling, (Moment){gate.left, cycle}, stack);
  if (left == LIT_NONE || left == LIT_FALSE) return left;
  Term right = known(unrolling, (Moment){gate.right, cycle}, stack);
  return right == LIT_NONE ? right : aig_and(&unrolling->flat, left, right);
}

Term unrolling_term(Unrolling *unrolling, Lit lit, unsigned cycle) {
  const Aig *aig = unrolling->aig;
  while (arrlenu(unrolling->cycles) <= cycle) {
    Term *terms = xcalloc(arrlenu(aig->nodes), sizeof *terms);
    for (size_t node = 1; node < arrlenu(aig->nodes); node++) terms[node] = LIT_NONE;
    arrput(unrolling->cycles, terms);
  }
  Moment *stack = NULL;
  known(unrolling, (Moment){lit, cycle}, &stack);
  while (arrlenu(stack)) {
    Moment moment = arrlast(stack);
    const Leaf *leaf = aig_leaf_of(aig, moment.lit);
    Term term = leaf ? leaf_term(unrolling, leaf, moment.cycle, &stack)
                     : gate_term(unrolling, aig_node(aig, moment.lit), moment.cycle, &stack);
    unrolling->cycles[moment.cycle][moment.lit / 2] = term;
    if (term != LIT_NONE) (void)arrpop(stack);
  }
  arrfree(stack);
  return unrolling->cycles[cycle][lit / 2] ^ (lit & 1);
}
