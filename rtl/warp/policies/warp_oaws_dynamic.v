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

  localparam [31:0] PATIENCE = OAWS_DYNAMIC_PATIENCE, LINES = 2;
  `include "warp_oaws.vh"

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
      .rank_o      (surcharge)
  );

  assign order     = by_age;
  assign reordered = 1'b0;
  assign fetch_o   = fetch_in_turn;
endmodule
