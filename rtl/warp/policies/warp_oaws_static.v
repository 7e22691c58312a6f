// oaws-static, occlusion-aware warp scheduling: a divergent load is expected to miss for half of
// its threads, and issues only if that many MSHRs are free.
module warp_oaws_static #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter OAWS_STATIC_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  wire [WARPS*WARPS-1:0] by_age;
  wire [WARPS-1:0] unused_candidate;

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

  warp_load_throttle #(
      .WARPS(WARPS), .SLOTS(SLOTS), .LINES(2), .PATIENCE(OAWS_STATIC_PATIENCE)
  ) throttle (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .ready_i     (ready_i),
      .load_i      (load_i),
      .pc_i        (pc_i),
      .threads_i   (threads_i),
      .exit_i      (exit_i),
      .mshr_free_i (mshr_free_i),
      .mshr_idle_i (mshr_idle_i),
      .load_done_i (load_done_i),
      .load_warp_i (load_warp_i),
      .load_lines_i(load_lines_i),
      .load_pc_i   (load_pc_i[5:0]),
      .waiting_i   (waiting_o),
      .issue_i     (issue_o),
      .held_o      (held_o),
      .demand_o    (demand_o),
      .issuing_i   (|eligible),
      .order_i     (by_age),
      .reordered_i (1'b0),
      .cached_i    (NO_WARPS),
      .candidate_o (unused_candidate),
      .surcharge_i (6'd0),
      .settled_o   (settled)
  );

  assign fetch_o = fetch_in_turn;
endmodule
