/* The Verilog around a design in a proof: tb/formal/harness, and what that needs to know of the
 * port and the design. The caller frees each text, which is SystemVerilog for Yosys. */
#pragma once

#include "tb/cosim/verilator/design.h"

#define HARNESS_TOP "proof"
#define HARNESS_DESIGN "dut." /* the names within the design begin so */
#define HARNESS_FREE_BIT "proof.follow_i"

/* The top module's struct `in` has the inputs of port_describe in their order, from bit 0. */
char *harness_verilog(const Design *design, Error *error);

/* The module port_promises, which has clk_i, rst_ni and every signal of `port` as inputs. Its
 * output kept_o says that this cycle's inputs keep the promises, if all the earlier ones did. */
char *promises_verilog(const Port *port, Error *error);
