#include "tb/formal/engine/simulation.h"

#include "base/alloc.h"
#include "base/bits.h"

enum { MOOD_CYCLES = 48, ZEROED_LANES = LANES / 2 };

static Lanes half(Simulation *simulation) { return random_next(&simulation->random); }

static Lanes quarter(Simulation *simulation) {
  Lanes lanes = half(simulation);
  return lanes & half(simulation);
}

void simulation_start(Simulation *simulation, const Aig *aig, const InputGroup *groups) {
  *simulation = (Simulation){aig,
                             groups,
                             xcalloc(arrlenu(groups), sizeof(Mood)),
                             .values = xcalloc(arrlenu(aig->nodes), sizeof(Lanes)),
                             .next = xcalloc(arrlenu(aig->leaves), sizeof(Lanes)),
                             .is_grouped = xcalloc(arrlenu(aig->nodes), sizeof(bool))};
  for (size_t g = 0; g < arrlenu(groups); g++)
    for (size_t i = 0; i < arrlenu(groups[g].bits); i++)
      simulation->is_grouped[groups[g].bits[i] / 2] = true;
  for (size_t i = 0; i < arrlenu(aig->leaves); i++) {
    Lit initial = aig->leaves[i].initial;
    simulation->next[i] = initial == LIT_NONE ? half(simulation) << ZEROED_LANES : -(Lanes)initial;
  }
}

void simulation_free(Simulation *simulation) {
  free(simulation->moods);
  free(simulation->values);
  free(simulation->next);
  free(simulation->is_grouped);
}

/* Small numbers make events meet at one warp or block, and give grids that end. So some runs always
 * have them, and others never do. */
static void change_moods(Simulation *simulation) {
  static const Lanes small = 0x3333333333333333, large = 0x8888888888888888;
  simulation->hesitant = quarter(simulation);
  for (size_t g = 0; g < arrlenu(simulation->groups); g++) {
    Mood *mood = &simulation->moods[g];
    Lanes a = half(simulation), b = half(simulation), c = half(simulation);
    *mood = (Mood){a & b, a & ~b & c, a & ~b & ~c, ~a & b, {0}};
    Lanes wide = ~(Lanes)0;
    for (unsigned i = 0; i < COUNT_OF(mood->wide); i++) {
      wide &= i < 2 ? ~quarter(simulation) : ~small & ~(quarter(simulation) & half(simulation));
      mood->wide[i] = wide | large;
    }
  }
}

static void drive_group(Simulation *simulation, const InputGroup *group, const Mood *mood,
                        Lanes repeats) {
  for (size_t i = 0; i < arrlenu(group->bits); i++) {
    Lanes even = half(simulation), value;
    if (group->number_bits) {
      value = even & mood->wide[MIN(i % group->number_bits, COUNT_OF(mood->wide) - 1)];
    } else {
      Lanes rare = even & quarter(simulation);
      value = (rare & mood->rare) | (even & mood->even) | (~rare & mood->common) | mood->always;
    }
    Lanes *input = &simulation->values[group->bits[i] / 2];
    *input = (*input & repeats) | (value & ~repeats);
  }
}

void simulation_step(Simulation *simulation) {
  if (simulation->cycles % MOOD_CYCLES == 0) change_moods(simulation);
  Lanes repeats = simulation->hesitant & ~quarter(simulation);
  for (size_t g = 0; g < arrlenu(simulation->groups); g++)
    drive_group(simulation, &simulation->groups[g], &simulation->moods[g], repeats);
  simulation_clock(simulation);
}

void simulation_clock(Simulation *simulation) {
  const Aig *aig = simulation->aig;
  simulation->cycles++;
  size_t leaves = arrlenu(aig->leaves), nodes = arrlenu(aig->nodes);
  for (size_t i = 0; i < leaves; i++) {
    const Leaf *leaf = &aig->leaves[i];
    if (!simulation->is_grouped[leaf->self / 2])
      simulation->values[leaf->self / 2] =
          leaf->next == LIT_NONE ? half(simulation) : simulation->next[i];
  }
  for (size_t node = 1; node < nodes; node++) {
    Node gate = aig->nodes[node];
    if (gate.left != LIT_NONE)
      simulation->values[node] =
          simulation_value(simulation, gate.left) & simulation_value(simulation, gate.right);
  }
  for (size_t i = 0; i < leaves; i++)
    if (aig->leaves[i].next != LIT_NONE)
      simulation->next[i] = simulation_value(simulation, aig->leaves[i].next);
}

/* Some literals in each of a run's first cycles, as an stb_ds array. */
static bool *simulation_record(const Aig *aig, const InputGroup *groups, const Lit *watched,
                               unsigned lane, unsigned cycles) {
  Simulation simulation;
  bool *record = NULL;
  for (simulation_start(&simulation, aig, groups); simulation.cycles < cycles;) {
    simulation_step(&simulation);
    for (size_t i = 0; i < arrlenu(watched); i++)
      arrput(record, bits_has(simulation_value(&simulation, watched[i]), lane));
  }
  simulation_free(&simulation);
  return record;
}

void simulation_check(const Simulation *simulation, Goals *goals) {
  for (size_t g = 0; g < arrlenu(goals->goals); g++) {
    Goal *goal = &goals->goals[g];
    if (goal->weaker && ~simulation_value(simulation, goal->holds)) goal->holds = goal->weaker;
    Lanes broken = ~simulation_value(simulation, goal->holds);
    if (goal->state != GOAL_OPEN || !broken) continue;
    goal->state = GOAL_BROKEN;
    goal->cycles = simulation->cycles;
    goal->needs_unreset = bits_first(broken) >= ZEROED_LANES;
    if (goal->wants_witness)
      goal->witness = simulation_record(goals->aig, simulation->groups, goals->watched,
                                        bits_first(broken), goal->cycles);
  }
}
