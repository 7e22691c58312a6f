// gto: the last warp while it can issue, then the oldest.
module warp_gto #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  wire [WARPS*WARPS-1:0] by_age;

  age_matrix #(.N(WARPS), .GROUPS(SLOTS)) age (
      .clk_i  (clk_i),
      .move_i (launched),
      .order_o(by_age)
  );

  warp_greedy #(.WARPS(WARPS), .SLOTS(SLOTS)) greedy (
      .order_i  (by_age),
      .last_i   (last),
      .request_i(eligible),
      .grant_o  (issue_o)
  );

  assign fetch_o  = fetch_in_turn;
  assign held_o   = NO_WARPS;
  assign demand_o = 8'd0;
  assign settled  = 1'b1;
endmodule
