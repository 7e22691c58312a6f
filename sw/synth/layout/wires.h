/* Wires before placement. A net's length grows with its sinks and, slowly, with the design. The
 * constants are fitted to real placements and routes by `make routes`, which writes routed.def. */
#pragma once

#include "sw/synth/layout/netlist.h"

enum { WIRE_MODEL_SIZE = 1000 }; /* gate equivalents */

typedef struct {
  /* In sides of a square NAND: length * sinks ^ sinks_power * (size / WIRE_MODEL_SIZE) ^
   * size_power. */
  double length, sinks_power, size_power;
  double stretch;    /* for timing: the slowest path is the one whose wires came out long */
  double floor_area; /* of the placed block, over that of its cells */
} WireModel;

extern const WireModel wire_model;

/* Whether it is the library that was routed. */
bool wires_are_calibrated_for(const CellLibrary *library);

double wires_size_of(const Netlist *netlist); /* in gate equivalents */

/* The load of a wire one NAND's side long, in pF. */
double wires_unit_load(const CellLibrary *library);

double wires_length_um(const Netlist *netlist); /* of all together */

/* Gives every net its wire. */
void wires_estimate(Netlist *netlist, const WireModel *model);
