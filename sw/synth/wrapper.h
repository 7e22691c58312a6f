/* The module `registered`, which puts a register on every port of the module `unit`, so that timing
 * sees each of the unit's paths whole. Its own ports are clk_i and two buses, in_i and out_o. */
#pragma once

#include "tb/cosim/verilator/design.h"

char *wrapper_verilog(const Design *design); /* the caller frees it */

/* The widths of the two buses. */
unsigned wrapper_input_bits(const Design *design);
unsigned wrapper_output_bits(const Design *design);
