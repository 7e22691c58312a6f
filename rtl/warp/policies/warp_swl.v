// swl, static warp limiting: gto among each slot's oldest few warps that are not at a barrier.
module warp_swl #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter SWL_WARPS = 2,
    parameter SWL_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  wire [WARPS*WARPS-1:0] by_age;
  wire [WARPS-1:0] active, unused_leaving;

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

  // Released warps may be older than the active ones. Refilling the set needs no search for the
  // youngest member, and no count of older warps.
  reg completed_q;
  always @(posedge clk_i) completed_q <= rst_ni && complete;

  warp_active_set #(.WARPS(WARPS), .SLOTS(SLOTS), .SIZE(SWL_WARPS)) active_set (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .order_i  (by_age),
      .stuck_i  (~live | waiting_o),
      .restart_i(completed_q),
      .active_o (active),
      .leaving_o(unused_leaving),
      .settled_o(settled)
  );

  warp_starvation_guard #(.WARPS(WARPS), .PATIENCE(SWL_PATIENCE)) guard (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .exit_i   (exit_i),
      .issuing_i(|eligible),
      .hold_i   (live & ~active),
      .held_o   (held_o)
  );

  assign fetch_o  = fetch_in_turn;
  assign demand_o = 8'd0;
endmodule
