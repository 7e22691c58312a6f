/* A design and a mutant of it side by side as gates, and machines made from the two.
 *
 * A register or a net of the mutant has a twin in the original, of the same name. Unless its wire
 * is marked as apart, a machine reads the twin in its place, and claims that the two are equal. So
 * what lies beyond the change is shared, and the claims are near to it. If they all hold, the
 * outputs are equal. */
#pragma once

#include "tb/formal/model.h"
#include "tb/formal/prove.h"

typedef struct {
  Lit ours, theirs; /* the original's, and the mutant's */
  size_t wire;      /* of the mutant's netlist */
} Twins;

/* The arrays are stb_ds's. */
typedef struct {
  const Design *design;
  Model model; /* of the original: in the proofs' harness, or else with free inputs and no goals */
  Proofs proofs; /* holds the names of its goals */
  Circuit mutant;
  Twins *registers, *nets; /* all that an output depends on */
  Lit wrong;               /* an output differs */
  bool *is_apart;          /* of each wire of the mutant */
} Miter;

/* These leave a miter to be freed, even when they fail. One of the first two opens it. */
bool miter_open_bare(Miter *miter, const Design *original, Error *error);
bool miter_open_harnessed(Miter *miter, const Design *original, Error *error);
bool miter_add_mutant(Miter *miter, const Design *mutant, Error *error);
void miter_free(Miter *miter);

/* It begins with a reset, and may have one at any moment. Twins power on with one value, and an 'x
 * is 0. Its first leaves are the miter's, in their order. */
typedef struct {
  Aig aig;
  Lit *in_reset, *running; /* what each node of the miter would be with a reset, and with none */
  Lit started, resets;     /* a register that is low in the first cycle alone, and an input */
  Lit wrong;               /* without a reset, an output would differ */
  Lit fails;               /* that, or a claim is broken */
  InputGroup *groups;      /* an stb_ds array, as the model's */
} Machine;

typedef enum {
  SHARE_NOTHING,
  SHARE_REGISTERS,
  SHARE_AND_FREE_INPUTS, /* nets too; and the designs' inputs are cut from the harness */
} Sharing;

void machine_build(Machine *machine, const Miter *miter, Sharing sharing);
void machine_free(Machine *machine);

/* Random runs. Half of them are reset seldom, and the others often. */
void machine_start(const Machine *machine, Simulation *simulation);
void machine_step(const Machine *machine, Simulation *simulation);

/* One of the miter's, in a cycle that is not one of reset. */
static inline Lit machine_lit(const Machine *machine, Lit lit) {
  return machine->running[lit / 2] ^ (lit & 1);
}

#define FOR_EACH_IN(each, array) \
  for (typeof(*(array)) *each = (array); each < (array) + arrlenu(array); each++)
