/* A design as gates (tb/formal/circuit), joined to its port as the benches' harness joins it. */
#pragma once

#include "tb/cosim/verilator/design.h"
#include "tb/formal/circuit/circuit.h"

/* Lits by name, in an stb_ds map that starts as NULL. Circuits that use one map share its leaves.
 */
typedef struct {
  char *key;
  Lit value;
} SharedLit;

/* The one of NAME[BIT], which is a new leaf at first. */
Lit shared_leaf(SharedLit **map, Aig *aig, const char *name, size_t bit);

/* Leaves a circuit to be freed, even when it fails. */
bool logic_read(Circuit *circuit, Aig *aig, const Design *design, Error *error);

/* Gives the circuit its clock, and the inputs of `port`, from `map`. The others are 0, as is 'x.
 * That leaves rst_ni. */
void logic_connect(Circuit *circuit, const Port *port, SharedLit **map);

/* A flag for each node of the graph: whether it can take both values after a start from zeroed
 * registers, as far as three-valued simulation tells. The caller frees them. */
bool *logic_find_moving(const Aig *aig);
