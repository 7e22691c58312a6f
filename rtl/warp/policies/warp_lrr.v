// lrr: loose round robin.
module warp_lrr #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  warp_round_robin #(.WARPS(WARPS), .SLOTS(SLOTS)) round_robin (
      .clk_i     (clk_i),
      .rst_ni    (rst_ni),
      .eligible_i(eligible),
      .issue_o   (issue_o)
  );

  assign fetch_o  = fetch_in_turn;
  assign held_o   = NO_WARPS;
  assign demand_o = 8'd0;
  assign settled  = 1'b1;
endmodule
