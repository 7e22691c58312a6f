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

/* A design that qflow placed and routed. Its cells and areas include the ports' registers. */
typedef struct {
  const char *name;
  bool is_held_out; /* of the fit */
  unsigned cells;
  double area_um2, estimated_um2, delay_ns, estimated_ns, wireless_ns;
} RoutedDesign;

extern const RoutedDesign routed_designs[]; /* ends with a NULL name */

/* What the model is known to be good for. */
typedef struct {
  unsigned held_out;                 /* routed designs that were left out of the fit */
  double area_error, delay_error;    /* the largest on those, as fractions */
  unsigned fewest_cells, most_cells; /* of all the routed designs */
} WireEvidence;

WireEvidence wire_evidence(void);

/* Whether it is the library that was routed. */
bool wires_are_calibrated_for(const CellLibrary *library);

double wires_size_of(const Netlist *netlist); /* in gate equivalents */

/* The load of a wire one NAND's side long, in pF. */
double wires_unit_load(const CellLibrary *library);

double wires_length_um(const Netlist *netlist); /* of all together */

/* Gives every net its wire. */
void wires_estimate(Netlist *netlist, const WireModel *model);
