/* The clock tree: buffers of a fixed fan-out above the flip-flops, and below each gate. It is taken
 * to be balanced, so that the flip-flops see no skew, and a gate gets its clock that much sooner.
 * The ports' registers are not on it. */
#pragma once

#include "sw/synth/layout/netlist.h"

void clock_tree_build(Netlist *netlist);

/* Once the nets have their wires: sets the clock's slew and each gate's lead, and returns the delay
 * from the root to the flip-flops. */
double clock_tree_time(Netlist *netlist);
