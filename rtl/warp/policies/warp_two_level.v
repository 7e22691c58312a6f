// two-level: round robin in a small active set. A warp leaves it for a barrier or a long wait, and
// the one that has been outside for longest takes its place.
module warp_two_level #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter TWO_LEVEL_ACTIVE = 6,
    parameter TWO_LEVEL_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  wire [WARPS*WARPS-1:0] queue_order;
  wire [WARPS-1:0] active, leaving;

  age_matrix #(.N(WARPS), .GROUPS(SLOTS)) queue (
      .clk_i  (clk_i),
      .move_i (launched | leaving),
      .order_o(queue_order)
  );

  warp_active_set #(.WARPS(WARPS), .SLOTS(SLOTS), .SIZE(TWO_LEVEL_ACTIVE)) active_set (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .order_i  (queue_order),
      .stuck_i  (~live | waiting_o | long_wait_i),
      .restart_i(1'b0),
      .active_o (active),
      .leaving_o(leaving),
      .settled_o(settled)
  );

  warp_starvation_guard #(.WARPS(WARPS), .PATIENCE(TWO_LEVEL_PATIENCE)) guard (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .exit_i   (exit_i),
      .issuing_i(|eligible),
      .hold_i   (live & ~active),
      .held_o   (held_o)
  );

  warp_round_robin #(.WARPS(WARPS), .SLOTS(SLOTS)) round_robin (
      .clk_i     (clk_i),
      .rst_ni    (rst_ni),
      .eligible_i(eligible),
      .issue_o   (issue_o)
  );

  assign fetch_o  = fetch_in_turn;
  assign demand_o = 8'd0;
endmodule
