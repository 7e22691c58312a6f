/* Random runs of a graph from power-on, 64 at a time, one in each bit of a word. They are seeded,
 * and reach depths that no solver does. */
#pragma once

#include "base/random.h"
#include "tb/formal/engine/goals.h"

enum { LANES = 64 };
typedef uint64_t Lanes;

/* Inputs that share a mood: for a while, each run makes them mostly low, mostly high or small. */
typedef struct {
  Word bits;
  unsigned number_bits; /* they are numbers this wide, side by side; 0 for flags */
} InputGroup;

typedef struct {
  Lanes rare, even, common, always; /* how often a flag is high */
  Lanes wide[32];                   /* a number may use this bit */
} Mood;

typedef struct {
  const Aig *aig;
  const InputGroup *groups; /* an stb_ds array */
  Mood *moods;
  Lanes hesitant; /* these runs often repeat the last cycle's inputs */
  Lanes *values, *next;
  bool *is_grouped; /* of each node */
  Random random;
  unsigned cycles; /* so far */
} Simulation;

void simulation_start(Simulation *simulation, const Aig *aig, const InputGroup *groups);
void simulation_free(Simulation *simulation);

/* Works out the next cycle. In the lower half of the runs every register powers on low. */
void simulation_step(Simulation *simulation);

/* The same, with the groups' inputs as the caller has set them in `values`. */
void simulation_clock(Simulation *simulation);

static inline Lanes simulation_value(const Simulation *simulation, Lit lit) {
  return simulation->values[lit / 2] ^ -(Lanes)(lit & 1);
}

/* Breaks the open goals that the last cycle shows to be false. */
void simulation_check(const Simulation *simulation, Goals *goals);
