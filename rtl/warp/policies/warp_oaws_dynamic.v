// oaws-dynamic: as oaws-static, but the oldest warps, as many as the L1 seems to hold, load freely,
// and each of the others pays its rank on top.
module warp_oaws_dynamic #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter OAWS_DYNAMIC_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  wire [WARPS*WARPS-1:0] by_age;
  wire [WARPS-1:0] cached, candidate;
  wire [5:0] rank;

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
      .WARPS(WARPS), .SLOTS(SLOTS), .LINES(2), .PATIENCE(OAWS_DYNAMIC_PATIENCE)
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
      .cached_i    (cached),
      .candidate_o (candidate),
      .surcharge_i (rank),
      .settled_o   (settled)
  );

  warp_cached_set #(.WARPS(WARPS)) cached_set (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .launched_i  (launched),
      .exit_i      (exit_i),
      .exit_warp_i (event_warp_i),
      .live_i      (live),
      .load_done_i (load_done_i),
      .load_lines_i(load_lines_i),
      .load_hits_i (load_hits_i),
      .load_sets_i (load_sets_i),
      .cached_o    (cached),
      .whose_i     (candidate),
      .rank_o      (rank)
  );

  assign fetch_o = fetch_in_turn;
endmodule
