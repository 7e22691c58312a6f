/* ABC buffers the nets within the logic that it maps, but counts all the registers, RAMs and other
 * modules on a net as one small load. A placer would buffer those, and so does this. */
#pragma once

#include "sw/synth/layout/netlist.h"

/* Call it before the clock tree is built. */
void fan_out_repair(Netlist *netlist);
