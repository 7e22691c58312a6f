/* A design as one module of Verilog-2005, for a simulator that cannot read its SystemVerilog. */
#pragma once

#include "tb/cosim/verilator/design.h"

/* The module has the top's name and ports, and parameters that change nothing. It has no
 * assertions, and its registers start from fixed random values. The caller frees the text. */
char *plain_verilog(const Design *design, Error *error);
