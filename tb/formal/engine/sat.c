#include "tb/formal/engine/sat.h"

#include <ccadical.h>
#include <string.h>

#include "base/alloc.h"

enum { SATISFIABLE = 10, UNSATISFIABLE = 20 };

void refutations_free(Refutation *refutations) {
  for (size_t i = 0; i < hmlenu(refutations); i++) arrfree(refutations[i].value);
  hmfree(refutations);
}

/* Adds zeros. Most questions touch a small part of a large graph, and calloc pays only for that. */
static void *extended(void *bytes, size_t size, size_t new_size) {
  if (!size) {
    free(bytes);
    return xcalloc(new_size, 1);
  }
  char *longer = new_size > size ? xrealloc(bytes, new_size) : bytes;
  memset(longer + size, 0, new_size - size);
  return longer;
}

static void follow_the_graph(Sat *sat) {
  size_t nodes = arrlenu(sat->flat->nodes);
  sat->variables = extended(sat->variables, sat->node_count * sizeof(int), nodes * sizeof(int));
  sat->node_count = nodes;
}

void sat_start(Sat *sat, const Aig *flat) {
  *sat = (Sat){flat, ccadical_init(), .variable_count = 1};
  ccadical_set_option(sat->solver, "quiet", 1);
  ccadical_set_option(sat->solver, "phase", 0); /* so that a counterexample has few events */
  follow_the_graph(sat);
  sat->variables[0] = 1;
  arrput(sat->unsent, -1);
  arrput(sat->unsent, 0);
}

void sat_free(Sat *sat) {
  if (sat->solver) ccadical_release(sat->solver);
  free(sat->variables);
  free(sat->values);
  arrfree(sat->cuts);
  arrfree(sat->unsent);
  arrfree(sat->needed);
  *sat = (Sat){0};
}

/* ---- Clauses. A multiplexer, or a tree of ANDs that nothing else reads, has one variable. ---- */

static int literal(const Sat *sat, Lit lit) {
  int variable = sat->variables[lit / 2];
  return lit & 1 ? -variable : variable;
}

static bool is_cut(const Sat *sat, Lit lit) { return sat->is_cut && sat->is_cut[lit / 2]; }

/* A new variable's gate goes on the list of those to be defined. */
static int declared(Sat *sat, Lit lit, Lit **undefined) {
  if (!sat->variables[lit / 2]) {
    sat->variables[lit / 2] = ++sat->variable_count;
    if (aig_is_gate(sat->flat, lit))
      arrput(*(is_cut(sat, lit) ? &sat->cuts : undefined), lit & ~1u);
  }
  return literal(sat, lit);
}

static void add(Sat *sat, int a, int b, int c) {
  arrput(sat->unsent, a);
  arrput(sat->unsent, b);
  if (c) arrput(sat->unsent, c);
  arrput(sat->unsent, 0);
}

static void define_conjunction(Sat *sat, Lit lit, Lit **undefined) {
  const Aig *flat = sat->flat;
  Lit *pending = NULL, parts[3];
  int *operands = NULL, self = literal(sat, lit);
  for (arrput(pending, lit); arrlenu(pending);) {
    Lit part = arrpop(pending);
    if (part == lit || (!(part & 1) && aig_is_gate(flat, part) && flat->readers[part / 2] == 1 &&
                        !sat->variables[part / 2] && !is_cut(sat, part) &&
                        !aig_is_multiplexer(flat, part, parts))) {
      arrput(pending, aig_node(flat, part).left);
      arrput(pending, aig_node(flat, part).right);
    } else {
      arrput(operands, declared(sat, part, undefined));
      add(sat, -self, arrlast(operands), 0);
    }
  }
  for (size_t i = 0; i < arrlenu(operands); i++) arrput(sat->unsent, -operands[i]);
  arrput(sat->unsent, self);
  arrput(sat->unsent, 0);
  arrfree(pending);
  arrfree(operands);
}

static void define(Sat *sat, Lit lit, Lit **undefined) {
  Lit parts[3];
  if (!aig_is_multiplexer(sat->flat, lit, parts)) {
    define_conjunction(sat, lit, undefined);
    return;
  }
  int self = -literal(sat, lit), select = declared(sat, parts[0], undefined);
  int high = declared(sat, parts[1], undefined), low = declared(sat, parts[2], undefined);
  add(sat, -select, -high, self);
  add(sat, -select, high, -self);
  add(sat, select, -low, self);
  add(sat, select, low, -self);
}

static void load(Sat *sat, const Lit *lits, size_t count) {
  follow_the_graph(sat);
  Lit *undefined = NULL;
  for (size_t i = 0; i < count; i++) declared(sat, lits[i], &undefined);
  while (arrlenu(undefined)) define(sat, arrpop(undefined), &undefined);
  arrfree(undefined);
}

void sat_add_clause(Sat *sat, const Lit *lits, size_t count) {
  load(sat, lits, count);
  for (size_t i = 0; i < count; i++) arrput(sat->unsent, literal(sat, lits[i]));
  arrput(sat->unsent, 0);
}

/* ---- Questions ---- */

typedef struct {
  Budget budget;
  unsigned calls;
} Alarm;

static int has_rung(void *context) {
  Alarm *alarm = context;
  return ++alarm->calls % 64 == 0 && budget_is_spent(alarm->budget);
}

static int *copy_of(const int *literals) {
  int *copy = NULL;
  for (size_t i = 0; i < arrlenu(literals); i++) arrput(copy, literals[i]);
  return copy;
}

static Answer run_solver(Sat *sat, const int *asked, int conflicts, Budget budget) {
  for (size_t i = 0; i < arrlenu(sat->unsent); i++) ccadical_add(sat->solver, sat->unsent[i]);
  arrfree(sat->unsent);
  for (size_t i = 0; i < arrlenu(asked); i++) ccadical_assume(sat->solver, asked[i]);
  Alarm alarm = {budget, 0};
  ccadical_set_terminate(sat->solver, &alarm, has_rung);
  ccadical_limit(sat->solver, "conflicts", conflicts);
  int result = ccadical_solve(sat->solver);
  ccadical_set_terminate(sat->solver, NULL, NULL);
  if (result != UNSATISFIABLE) return result == SATISFIABLE ? ANSWER_POSSIBLE : ANSWER_UNDECIDED;
  for (size_t i = 0; i < arrlenu(asked); i++)
    if (ccadical_failed(sat->solver, asked[i])) arrput(sat->needed, asked[i]);
  return ANSWER_IMPOSSIBLE;
}

static Answer recall_or_run(Sat *sat, const int *asked, int conflicts, Budget budget) {
  Digest clauses = sat->sent;
  digest_bytes(&clauses, sat->unsent, arrlenu(sat->unsent) * sizeof *sat->unsent);
  Digest key = clauses;
  digest_bytes(&key, asked, arrlenu(asked) * sizeof *asked);
  const Refutation *known = hmgetp_null(*sat->refutations, key);
  if (known) {
    sat->needed = copy_of(known->value);
    return ANSWER_IMPOSSIBLE;
  }
  sat->sent = clauses;
  Answer answer = run_solver(sat, asked, conflicts, budget);
  if (answer == ANSWER_IMPOSSIBLE) hmput(*sat->refutations, key, copy_of(sat->needed));
  return answer;
}

Answer sat_solve(Sat *sat, const Lit *lits, size_t count, int conflicts, Budget budget) {
  if (budget_is_spent(budget)) return ANSWER_UNDECIDED;
  load(sat, lits, count);
  sat->value_count = 0;
  arrfree(sat->needed);
  int *asked = NULL;
  for (size_t i = 0; i < count; i++) arrput(asked, literal(sat, lits[i]));
  Answer answer = (sat->refutations ? recall_or_run : run_solver)(sat, asked, conflicts, budget);
  arrfree(asked);
  return answer;
}

bool sat_needed(const Sat *sat, Lit lit) {
  for (size_t i = 0; i < arrlenu(sat->needed); i++)
    if (sat->needed[i] == literal(sat, lit)) return true;
  return false;
}

/* 0 or 1; or else -1, and then it goes on the stack of those to be worked out. */
static int value_of(Sat *sat, Lit lit, Lit **stack) {
  uint8_t *value = &sat->values[lit / 2];
  int variable = !*value && lit / 2 < sat->node_count ? sat->variables[lit / 2] : 0;
  if (!*value && (variable || !aig_is_gate(sat->flat, lit)))
    *value = variable && ccadical_val(sat->solver, variable) > 0 ? 2 : 1;
  if (!*value) arrput(*stack, lit);
  return *value ? (*value - 1) ^ (int)(lit & 1) : -1;
}

bool sat_value(Sat *sat, Lit lit) {
  size_t nodes = arrlenu(sat->flat->nodes);
  sat->values = extended(sat->values, sat->value_count, nodes);
  sat->value_count = nodes;
  Lit *stack = NULL;
  for (value_of(sat, lit, &stack); arrlenu(stack);) {
    Node gate = aig_node(sat->flat, arrlast(stack));
    int value = value_of(sat, gate.left, &stack);
    if (value == 1) value = value_of(sat, gate.right, &stack);
    if (value >= 0) sat->values[arrpop(stack) / 2] = (uint8_t)(1 + value);
  }
  bool value = value_of(sat, lit, &stack);
  arrfree(stack);
  return value;
}

bool sat_open_false_cuts(Sat *sat) {
  Lit *undefined = NULL;
  for (size_t i = arrlenu(sat->cuts); i--;) {
    Lit cut = sat->cuts[i];
    Node gate = aig_node(sat->flat, cut);
    if (sat_value(sat, cut) == (sat_value(sat, gate.left) && sat_value(sat, gate.right))) continue;
    arrput(undefined, cut);
    arrdelswap(sat->cuts, i);
  }
  bool has_any = undefined;
  while (arrlenu(undefined)) define(sat, arrpop(undefined), &undefined);
  arrfree(undefined);
  return has_any;
}
