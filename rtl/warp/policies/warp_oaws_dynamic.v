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

  localparam QUADS = (WARPS + 3) / 4;

  wire [QUADS*QUADS-1:0] by_quad;
  wire [WARPS-1:0] oldest, cached, priced;
  wire [5:0] rank;

  warp_quad_age #(.WARPS(WARPS)) quad_age (
      .clk_i     (clk_i),
      .launched_i(launched),
      .order_o   (by_quad)
  );

  warp_quad_arbiter #(.WARPS(WARPS), .SLOTS(SLOTS)) in_order (
      .order_i  (by_quad),
      .request_i(eligible),
      .grant_o  (oldest)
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
      .live_i      (live),
      .waiting_i   (waiting_o),
      .eligible_i  (eligible),
      .last_i      (last),
      .issue_o     (issue_o),
      .held_o      (held_o),
      .demand_o    (demand_o),
      .by_age_i    (by_quad),
      .oldest_i    (oldest),
      .cached_i    (cached),
      .priced_o    (priced),
      .rank_o      (rank),
      .surcharge_i (rank),
      .settled_o   (settled)
  );

  warp_cached_set #(.WARPS(WARPS)) cached_set (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .load_done_i (load_done_i),
      .load_lines_i(load_lines_i),
      .load_hits_i (load_hits_i),
      .load_sets_i (load_sets_i),
      .launched_i  (launched),
      .priced_i    (priced),
      .rank_i      (rank),
      .cached_o    (cached)
  );

  assign fetch_o = fetch_in_turn;
endmodule
