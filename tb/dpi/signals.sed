# Turns a port's Verilog list into a macro call for each signal, so that the two cannot differ.
1i\
// The port's signals but the clock and the reset, made from its Verilog list. Define any of\
// HEDDLE_SIGNAL(range, name), for all, and HEDDLE_INPUT(range, name). This file undefines them.\
`ifndef HEDDLE_SIGNAL\
`define HEDDLE_SIGNAL(range, name)\
`endif\
`ifndef HEDDLE_INPUT\
`define HEDDLE_INPUT(range, name)\
`endif
$a\
`undef HEDDLE_SIGNAL\
`undef HEDDLE_INPUT
s| *//.*||
/^$/d
/HEDDLE_all_/d
/ \(clk_i\|rst_ni\),/d
s/^input wire \(.*\]\)\? *\(\w*\),\?$/`HEDDLE_SIGNAL(\1, \2) `HEDDLE_INPUT(\1, \2)/
s/^output wire \(.*\]\)\? *\(\w*\),\?$/`HEDDLE_SIGNAL(\1, \2)/
