// `HEDDLE_ASSERT(name, condition): one clause of a module's contract, for a module with clk_i and
// rst_ni. The condition must hold in every cycle outside reset.
//
// A proof gets an assertion of that name. A simulator checks it at the edge that ends the cycle,
// and stops with the name. Synthesis gets nothing, nor does anyone who defines HEDDLE_NO_ASSERT.
// In a Verilated model, HEDDLE_SKIP_ASSERT may name a signal that switches the checks off.
`ifndef HEDDLE_ASSERT
`ifdef SYNTHESIS
`define HEDDLE_ASSERT(name, condition)
`elsif HEDDLE_NO_ASSERT
`define HEDDLE_ASSERT(name, condition)
`elsif FORMAL
`define HEDDLE_ASSERT(name, condition) always @* if (rst_ni) name : assert (condition);
`elsif VERILATOR
`ifndef HEDDLE_SKIP_ASSERT
`define HEDDLE_SKIP_ASSERT 1'b0
`endif
`define HEDDLE_ASSERT(name, condition) \
  /*verilator coverage_off*/ \
  always @(posedge clk_i) \
    if (!`HEDDLE_SKIP_ASSERT) \
      if (!(condition) && rst_ni) begin : name \
        $display("assertion %m failed"); \
        $stop; \
      end \
  /*verilator coverage_on*/
`else
// Other simulators would wait for the keyboard at $stop.
`define HEDDLE_ASSERT(name, condition) \
  always @(posedge clk_i) \
    if (!(condition) && rst_ni) begin : name \
      $fatal(1, "assertion %m failed"); \
    end
`endif
`endif
