/* The first step of every target: Yosys reads a design from the files that Verilator would read. */
#pragma once

#include "tb/cosim/verilator/design.h"

/* The design as RTLIL, with its parameters set and its tables loaded, and with no trace of where
 * its files are. The caller frees it. */
char *elaborate(const Design *design, Error *error);
