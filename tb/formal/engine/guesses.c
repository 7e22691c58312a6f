#include "tb/formal/engine/guesses.h"

#include "base/alloc.h"
#include "tb/formal/circuit/netlist.h"

enum { WIDEST_ONE_HOT = 256 };

Register *guesses_start(const Aig *aig) {
  Register *registers = NULL;
  for (size_t i = 0; i < arrlenu(aig->leaves); i++) {
    const Leaf *leaf = &aig->leaves[i];
    if (leaf->next == LIT_NONE || !*leaf->name) continue;
    if (hmgeti(registers, leaf->name) < 0) hmputs(registers, (Register){.key = leaf->name});
    Register *found = hmgetp(registers, leaf->name);
    while (arrlenu(found->bits) <= leaf->bit) arrput(found->bits, LIT_NONE);
    found->bits[leaf->bit] = leaf->self;
  }
  return registers;
}

void guesses_observe(Register *registers, const Simulation *simulation) {
  for (Register *each = registers; each < registers + hmlenu(registers); each++) {
    Lanes any = 0;
    for (size_t i = 0; i < arrlenu(each->bits); i++) {
      Lanes value = each->bits[i] == LIT_NONE ? 0 : simulation_value(simulation, each->bits[i]);
      if (value)
        each->history +=
            random_next(&(Random){value ^ (i << 20 | simulation->cycles) * 0x9e3779b97f4a7c15});
      each->had_several |= any & value;
      any |= value;
    }
    each->was_zero |= ~any;
  }
}

static Word value_of(const Register *each, size_t width) {
  Word value = word_resized(each->bits, width, false);
  for (size_t i = 0; i < width; i++)
    if (value[i] == LIT_NONE) value[i] = LIT_FALSE;
  return value;
}

/* The elements of an array have one guess of each kind. */
typedef struct {
  char *key;
  Goal value;
} Guess;

static void guess(Guess **guesses, Aig *aig, const Register *each, char kind, Lit holds) {
  char *stem = name_without_indices(each->key), *key = xasprintf("%c%s", kind, stem);
  if (shgeti(*guesses, key) < 0)
    shput(*guesses, key, ((Goal){LIT_TRUE, each->key, .kind = GOAL_GUESS}));
  Goal *goal = &shgetp(*guesses, key)->value;
  goal->holds = aig_and(aig, goal->holds, holds);
  free(stem);
  free(key);
}

static void guess_about(Guess **guesses, Aig *aig, const Register *each, const Register *twin) {
  size_t width = MAX(arrlenu(each->bits), twin ? arrlenu(twin->bits) : 0);
  Word value = value_of(each, width), other = twin ? value_of(twin, width) : NULL;
  if (!each->history) {
    guess(guesses, aig, each, '0', word_any(aig, value, width) ^ 1);
  } else if (twin) {
    guess(guesses, aig, each, '=', word_equal(aig, value, other));
  } else if (width > 1 && width <= WIDEST_ONE_HOT && !each->had_several) {
    Lit has_one = each->was_zero ? LIT_TRUE : word_any(aig, value, width);
    guess(guesses, aig, each, '1', aig_and(aig, has_one, word_at_most_one(aig, value)));
  }
  arrfree(value);
  arrfree(other);
}

void guesses_add(Register *registers, Goals *goals) {
  struct {
    uint64_t key;
    const Register *value;
  } *firsts = NULL;
  Guess *guesses = NULL;
  sh_new_strdup(guesses);
  for (const Register *each = registers; each < registers + hmlenu(registers); each++) {
    const Register *twin = hmget(firsts, each->history);
    if (!twin) hmput(firsts, each->history, each);
    guess_about(&guesses, goals->aig, each, twin);
  }
  for (size_t i = 0; i < shlenu(guesses); i++) {
    guesses[i].value.holds = aig_or(goals->aig, goals->running ^ 1, guesses[i].value.holds);
    arrput(goals->goals, guesses[i].value);
  }
  for (size_t i = 0; i < hmlenu(registers); i++) arrfree(registers[i].bits);
  hmfree(registers);
  hmfree(firsts);
  shfree(guesses);
}
