/* Whether a design's units keep to themselves, so that nothing shows the order in which they are
 * stepped. The built-in ones do. A user's do not if the Verilog prints, opens files, draws random
 * numbers or calls C; or if the C reference prints, draws them, or has a variable outside its
 * port's struct. A doubt counts against it, which costs only time. */
#pragma once

#include "tb/cosim/lockstep/dut.h"

bool dut_is_isolated(const Dut *dut);
