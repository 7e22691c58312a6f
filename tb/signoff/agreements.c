#include "tb/signoff/agreements.h"

#include "base/alloc.h"
#include "base/bits.h"

enum { SURE_GUESSES = 4, WILD_GUESSES = 8, SCRAMBLE_PERIOD = 97 };

typedef struct {
  Lit lit;
  size_t row;     /* of its node's values */
  uint64_t count; /* of the samples in which it is true */
} Condition;

/* The arrays are stb_ds's. */
typedef struct {
  Word signals;          /* first, for each bit that is apart, that it differs */
  Word apart;            /* those bits, of the mutant */
  Lanes *values;         /* a row of `cycles` for each signal */
  unsigned cycles, most; /* the second, of guesses for a bit */
  Condition *conditions; /* the commonest first */
} Samples;

static void add_named(Samples *samples, const Machine *machine, const Circuit *circuit,
                      bool *is_out) {
  FOR_EACH_IN(wire, circuit->netlist.wires) {
    for (Net net = wire->first; *wire->name && net < wire->first + wire->width; net++) {
      if (circuit->values[net] == LIT_NONE) continue;
      Lit lit = machine_lit(machine, circuit->values[net]);
      if (lit > LIT_TRUE && !is_out[lit / 2]) arrput(samples->signals, lit);
      is_out[lit / 2] = true;
    }
  }
}

/* A condition is a register, or a named net that reads no input. */
static void list_signals(Samples *samples, Machine *machine, const Miter *miter) {
  Aig *aig = &machine->aig;
  FOR_EACH_IN(twins, miter->registers) {
    if (!miter->is_apart[twins->wire]) continue;
    arrput(samples->apart, machine_lit(machine, twins->theirs));
    arrput(samples->signals,
           aig_xor(aig, machine_lit(machine, twins->ours), arrlast(samples->apart)));
  }
  bool *is_out = xcalloc(arrlenu(aig->nodes), sizeof *is_out);
  for (Lit node = 1; node < arrlenu(aig->nodes); node++) {
    const Leaf *leaf = aig_leaf_of(aig, 2 * node);
    is_out[node] = leaf ? leaf->next == LIT_NONE
                        : is_out[aig->nodes[node].left / 2] || is_out[aig->nodes[node].right / 2];
  }
  add_named(samples, machine, &miter->model.circuit, is_out);
  add_named(samples, machine, &miter->mutant, is_out);
  free(is_out);
}

static void scramble(const Samples *samples, const Machine *machine, Simulation *simulation) {
  Lanes lanes = simulation->cycles % 10 ? 0x0f0f0f0f0f0f0f0f : 0xf3f3f3f3f3f3f3f3;
  FOR_EACH_IN(bit, samples->apart) {
    simulation->next[aig_node(&machine->aig, *bit).right] ^=
        lanes & random_next(&simulation->random);
  }
  simulation->values[machine->resets / 2] = lanes;
  simulation_step(simulation);
}

static int by_falling_count(const void *a, const void *b) {
  const Condition *ours = a, *theirs = b;
  if (ours->count != theirs->count) return ours->count < theirs->count ? 1 : -1;
  return (ours->lit > theirs->lit) - (ours->lit < theirs->lit);
}

static void take_samples(Samples *samples, const Machine *machine, bool scrambles) {
  size_t count = arrlenu(samples->signals), cycles = samples->cycles;
  samples->values = xcalloc(count * cycles, sizeof(Lanes));
  Simulation simulation;
  machine_start(machine, &simulation);
  machine_step(machine, &simulation);
  for (size_t cycle = 0; cycle < cycles; cycle++) {
    if (scrambles && cycle % SCRAMBLE_PERIOD == 0) scramble(samples, machine, &simulation);
    machine_step(machine, &simulation);
    for (size_t s = 0; s < count; s++)
      samples->values[s * cycles + cycle] = simulation_value(&simulation, samples->signals[s]);
  }
  simulation_free(&simulation);
  arrput(samples->conditions, ((Condition){LIT_TRUE, .count = UINT64_MAX}));
  for (size_t s = 0; s < count; s++) {
    uint64_t ones = 0;
    for (size_t cycle = 0; cycle < cycles; cycle++)
      ones += bits_count(samples->values[s * cycles + cycle]);
    arrput(samples->conditions, ((Condition){samples->signals[s], s, ones}));
    arrput(samples->conditions, ((Condition){samples->signals[s] ^ 1, s, cycles * LANES - ones}));
  }
  qsort(samples->conditions, arrlenu(samples->conditions), sizeof(Condition), by_falling_count);
}

static bool never_together(const Samples *samples, size_t row, const Condition *condition) {
  const Lanes *ours = samples->values + row * samples->cycles;
  const Lanes *theirs = samples->values + condition->row * samples->cycles;
  Lanes always = -(Lanes)(condition->lit == LIT_TRUE);
  Lanes invert = -(Lanes)(condition->lit != samples->signals[condition->row]);
  for (size_t cycle = 0; cycle < samples->cycles; cycle++)
    if (ours[cycle] & (always | (theirs[cycle] ^ invert))) return false;
  return true;
}

static void guess_for(const Samples *samples, size_t row, Machine *machine, Word *guesses) {
  Lit differs = aig_and(&machine->aig, machine->started, samples->signals[row]);
  unsigned found = 0;
  FOR_EACH_IN(condition, samples->conditions) {
    if (found == samples->most || !condition->count) break;
    if (condition->lit / 2 == samples->signals[row] / 2 || !never_together(samples, row, condition))
      continue;
    arrput(*guesses, aig_and(&machine->aig, differs, condition->lit) ^ 1);
    found = condition->lit == LIT_TRUE ? samples->most : found + 1;
  }
}

Word agreements_guess(Machine *machine, const Miter *miter, unsigned cycles, bool scrambles) {
  Samples samples = {.cycles = cycles, .most = scrambles ? SURE_GUESSES : WILD_GUESSES};
  Word guesses = NULL;
  list_signals(&samples, machine, miter);
  if (samples.apart) take_samples(&samples, machine, scrambles);
  for (size_t row = 0; row < arrlenu(samples.apart); row++)
    guess_for(&samples, row, machine, &guesses);
  arrfree(samples.signals);
  arrfree(samples.apart);
  arrfree(samples.conditions);
  free(samples.values);
  return guesses;
}
