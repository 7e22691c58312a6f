/* What a netlist's activity costs, by the library's tables. */
#pragma once

#include "sw/synth/layout/timer.h"
#include "sw/synth/power/simulator.h"

typedef struct {
  double dynamic_pj; /* in the whole run: logic, the registers' data, RAMs and their wires */
  double clock_pj;   /* the tree, the gates and the registers' clock pins */
  double leakage_nw;
} Energy;

void energy_add(Energy *sum, Energy part);

/* A net is charged to what drives it. A port's register counts only with that. */
Energy energy_of(const Timing *timing, const Activity *activity, const Instance *instance);

/* How often a net changed. The simulator does not count this for the clock's. */
double toggles_of(const Netlist *netlist, const Activity *activity, NetId net);
