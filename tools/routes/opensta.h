/* A netlist with its wires, as OpenSTA reads it: a second opinion on Heddle's timer and its power.
 * Net N is named nN, and instance N is cN. The netlist may hold no RAM. */
#pragma once

#include "sw/synth/layout/netlist.h"

typedef enum {
  CLOCK_IDEAL, /* for time: it reaches every register at once, and each gate by its lead sooner */
  CLOCK_TREE,  /* for power: it runs through the buffers, and a further one beside each gate */
} ClockForm;

/* Loads it in `folder`, with the clock `clk`, and runs the Tcl of `commands`. Returns what they
 * print, for the caller to free; or NULL. */
char *opensta_run(const Netlist *netlist, const char *liberty, ClockForm form, double period_ns,
                  const char *commands, const char *folder, Error *error);
