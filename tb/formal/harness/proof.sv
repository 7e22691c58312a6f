// What is proved: a design that gets one clock of reset, and then any inputs that keep its port's
// promises. Since it powers on in any state, that covers a reset at any later moment too.
//
// harness.c writes the package `port`, with the sizes and a struct of each direction's signals, and
// the macros. An assertion with a label is a rule, here and in the port's module of checks.
module proof
  import port::*;
(
    input logic clk_i,
    input in_t  any_i,

    // These choose one of many things to stand for all.
    input logic follow_i,  // a launch, or an attempt at a temporal assertion
    input logic [31:0] followed_sm_i,
    input logic [2:0][31:0] followed_block_i
);
  logic rst_ni = 1'b0;
  always_ff @(posedge clk_i) rst_ni <= 1'b1;

  in_t in, in_q;
  out_t out, out_q;

  `PORT_PROMISES promises (.*);
  `DESIGN
  `PORT_CHECKS checks (.*);

  logic quiet_q;
  always_ff @(posedge clk_i) {quiet_q, in_q, out_q} <= {rst_ni && out.quiet, in, out};

  // The model may skip this clock. prove.c adds that it changes no register.
  wire claims_quiet = rst_ni && out.quiet;
  wire may_be_skipped = rst_ni && quiet_q && in == in_q;

  always_comb begin
    if (may_be_skipped) quiet_lasts : assert (out == out_q);
    a_clock_may_be_skipped : cover (may_be_skipped);
  end
endmodule
