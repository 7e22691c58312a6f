/* What heddle_open() is asked for, as a Dut whose Verilog runs elsewhere. */
#pragma once

#include "tb/cosim/lockstep/dut.h"

/* Leaves a Dut to be freed, even when it fails. */
bool outside_dut(Dut *dut, const char *port, const char *reference, const char *settings,
                 Error *error);

/* By its Verilog name; or NULL. */
const Signal *signal_named(const Port *port, const char *name);
