// `HEDDLE_ASSERT(name, condition): one clause of a module's contract, for a module with clk_i and
// rst_ni. The condition must hold in every cycle outside reset.
//
// A proof gets an assertion of that name. A simulator checks it at the edge that ends the cycle,
// and stops with the name. Synthesis gets nothing, nor does anyone who defines HEDDLE_NO_ASSERT.
`ifndef HEDDLE_ASSERT
`ifdef SYNTHESIS
`define HEDDLE_ASSERT(name, condition)
`elsif HEDDLE_NO_ASSERT
`define HEDDLE_ASSERT(name, condition)
`elsif FORMAL
`define HEDDLE_ASSERT(name, condition) always @* if (rst_ni) name : assert (condition);
`elsif VERILATOR
`define HEDDLE_ASSERT(name, condition) \
  always @(posedge clk_i) \
    if (!(condition) && rst_ni) begin : name \
      /*verilator coverage_block_off*/ \
      $display("assertion %m failed"); \
      $stop; \
    end
`else
// Other simulators would wait for the keyboard at $stop.
`define HEDDLE_ASSERT(name, condition) \
  always @(posedge clk_i) \
    if (!(condition) && rst_ni) begin : name \
      $fatal(1, "assertion %m failed"); \
    end
`endif
`endif
