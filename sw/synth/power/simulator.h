/* Runs a netlist cycle by cycle and counts how often each net changes. Gates have no delay here, so
 * glitches are not counted. */
#pragma once

#include "sw/synth/layout/netlist.h"

typedef struct {
  uint64_t cycles;
  uint64_t *toggles; /* by net */
  /* By instance: the cycles in which a clock gate was open, or a RAM's port read or wrote. */
  uint64_t *uses;
} Activity;

typedef struct Simulator Simulator;

/* Or NULL. The netlist must outlive it. */
Simulator *simulator_create(const Netlist *netlist, Error *error);
void simulator_free(Simulator *simulator);

/* In each cycle: set the inputs, settle, look at the outputs, and clock. */
void simulator_set(Simulator *simulator, NetId net, bool value);
void simulator_settle(Simulator *simulator);
bool simulator_get(const Simulator *simulator, NetId net);
void simulator_clock(Simulator *simulator);

/* Cycles in which no register changes. The clock still runs through every gate that is open. */
void simulator_idle(Simulator *simulator, uint64_t cycles);

void simulator_clear_activity(Simulator *simulator);
const Activity *simulator_activity(const Simulator *simulator);
