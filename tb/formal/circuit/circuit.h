/* A netlist as gates. Only what is asked for is made, with the registers that it depends on. Yosys
 * can do the same, but takes twenty times as long on a scheduler of 64 warps.
 *
 * Every register must be clocked by the rising edge of the module's clk_i. A net with no driver is
 * an input. */
#pragma once

#include "tb/formal/circuit/cells.h"

typedef struct {
  uint32_t cell; /* its number and 1 more, or 0 for none */
  uint32_t position;
} Driver;

typedef struct {
  Netlist netlist;
  Aig *aig;
  Error problem; /* the first thing that could not be made; the gates then mean nothing */

  Operation *operations; /* of each cell */
  Driver *drivers;       /* of each net */
  Lit *values;
  Net *unfinished; /* registers whose next value is still to be made */
} Circuit;

/* Takes what yosys_read gives for a flat reading. The gates will go into `aig`, whose names last as
 * long as the circuit. Leaves a circuit to be freed, even when it fails. */
bool circuit_open(Circuit *circuit, Aig *aig, const char *rtlil, Error *error);
void circuit_free(Circuit *circuit);

Lit circuit_net(Circuit *circuit, Net net);

/* Gives an input or a register's bit a value, before anything that reads it is made. */
static inline void circuit_fix(Circuit *circuit, Net net, Lit value) {
  circuit->values[net] = value;
}

/* NULL if there is no such wire. The caller frees it. */
Word circuit_wire(Circuit *circuit, const char *name);
