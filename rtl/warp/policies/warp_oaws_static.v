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

  localparam QUADS = (WARPS + 3) / 4;

  wire [QUADS*QUADS-1:0] by_quad;
  wire [WARPS-1:0] oldest, unused_priced;
  wire [5:0] unused_rank;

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
      .live_i      (live),
      .waiting_i   (waiting_o),
      .eligible_i  (eligible),
      .last_i      (last),
      .issue_o     (issue_o),
      .held_o      (held_o),
      .demand_o    (demand_o),
      .by_age_i    (by_quad),
      .oldest_i    (oldest),
      .cached_i    (NO_WARPS),
      .priced_o    (unused_priced),
      .rank_o      (unused_rank),
      .surcharge_i (6'd0),
      .settled_o   (settled)
  );

  assign fetch_o = fetch_in_turn;
endmodule
