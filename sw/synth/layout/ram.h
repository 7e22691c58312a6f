/* What an array costs as a register file or SRAM. The formulas are fitted to CACTI 7 at 45 nm
 * (doi:10.1145/3085572), and carried to a library by its yardsticks; docs/cost.md has the error. */
#pragma once

#include "sw/synth/cells/library.h"

typedef struct {
  unsigned words, bits, read_ports, write_ports;
} RamShape;

typedef struct {
  double area_um2, access_ns, read_pj, write_pj, leakage_nw;
} RamCost;

RamCost ram_cost(RamShape shape, const Yardsticks *yardsticks);
