/* The harness: a generated Verilog module that puts a design between the port's two C structs.
 *
 *   module harness(input tick_i, reset_i, [..] in_i, output [..] out_o, ...);
 *
 * in_i is the inputs' packed words and out_o the outputs' raw bytes, so a clock costs one copy each
 * way. The inputs are registered: one rising edge of tick_i ends the design's previous cycle and
 * presents the next, and a simulator evaluates the combinational logic once a cycle instead of
 * three times. It powers on in reset. */
#pragma once

#include "tb/cosim/verilator/design.h"

typedef enum {
  HARNESS_SHIM, /* for shim.cpp: in_i is a variable that it writes, and out_o an array of words */
  HARNESS_CHECKED, /* it holds the port's checker module, whose failed_o is its last port */
} HarnessKind;

/* The caller frees the text. */
char *harness_text(const Design *design, HarnessKind kind);
