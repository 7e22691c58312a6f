// An order matrix of the quads (see warp_quads.vh), each as young as its latest launch. It serves
// all slots, at a fraction of the flip-flops of their warps' matrix, and says the same wherever
// blocks come in whole quads.
module warp_quad_age #(
    parameter WARPS = 48,
    parameter QUADS = (WARPS + 3) / 4
) (
    input  wire                   clk_i,
    input  wire [      WARPS-1:0] launched_i,
    output wire [QUADS*QUADS-1:0] order_o
);
  `include "warp_quads.vh"

  age_matrix #(.N(QUADS)) age (
      .clk_i  (clk_i),
      .move_i (quads_of(launched_i)),
      .order_o(order_o)
  );
endmodule
