// weave: gto, but only the oldest warps load while wide loads crowd the MSHRs, the warps take turns
// once the SM gets no more blocks, and a fetch that many warps share goes to the oldest.
module warp_weave #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter WEAVE_LINES = 3,
    parameter WEAVE_PRESSURE = 64,
    parameter WEAVE_CREDIT = 4096,
    parameter WEAVE_LULL = 256,
    parameter WEAVE_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  localparam MOST = (WARPS + SLOTS - 1) / SLOTS, COUNT_BITS = WARPS < 4 ? 3 : $clog2(WARPS + 1);

  wire [WARPS*WARPS-1:0] by_age;

  age_matrix #(.N(WARPS), .GROUPS(SLOTS)) age (
      .clk_i  (clk_i),
      .move_i (launched),
      .order_o(by_age)
  );

  // Whether a cycle issues is known too late to reach two counters in it.
  reg issued_q;
  always @(posedge clk_i) issued_q <= rst_ni && |eligible;

  wire [COUNT_BITS-1:0] live_count;
  wire over_third, over_half, filled;

  warp_census #(.WARPS(WARPS), .BITS(COUNT_BITS)) census (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .exit_i      (exit_i),
      .live_o      (live_count),
      .over_third_o(over_third),
      .over_half_o (over_half),
      .filled_o    (filled)
  );

  wire like_gto = slot_fetch_i || !over_third;

  // Which warps may load.
  wire [WARPS-1:0] denied;
  wire [$clog2(MOST+1)-1:0] limit;
  wire [7:0] capacity;
  wire [6:0] vote;
  wire [5:0] lines, misses;
  wire crowded, slack, starved, allowed, adjusts, divergent, holding;
  wire samples_settled, limit_settled, walk_settled;

  warp_l1_samples #(.WARPS(WARPS)) samples (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .mshr_free_i (mshr_free_i),
      .miss_i      (miss_i),
      .load_done_i (load_done_i),
      .load_warp_i (load_warp_i),
      .load_lines_i(load_lines_i),
      .load_hits_i (load_hits_i),
      .denied_i    (denied),
      .starving_i  (|(held_o & ready_i) && |lsu_free_i),
      .capacity_o  (capacity),
      .crowded_o   (crowded),
      .slack_o     (slack),
      .starved_o   (starved),
      .lines_o     (lines),
      .misses_o    (misses),
      .allowed_o   (allowed),
      .vote_o      (vote),
      .settled_o   (samples_settled)
  );

  warp_load_limit #(
      .MOST(MOST), .LINES(WEAVE_LINES), .PRESSURE(WEAVE_PRESSURE), .CREDIT(WEAVE_CREDIT)
  ) throttle (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .restart_i  (kernel_start_i),
      .over_half_i(over_half),
      .capacity_i (capacity),
      .crowded_i  (crowded),
      .slack_i    (slack),
      .starved_i  (starved),
      .lines_i    (lines),
      .misses_i   (misses),
      .allowed_i  (allowed),
      .vote_i     (vote),
      .limit_o    (limit),
      .adjusts_o  (adjusts),
      .divergent_o(divergent),
      .settled_o  (limit_settled)
  );

  warp_oldest_walk #(.WARPS(WARPS), .SLOTS(SLOTS), .MOST(MOST)) walk (
      .clk_i     (clk_i),
      .rst_ni    (rst_ni),
      .order_i   (by_age),
      .runnable_i(live & ~waiting_o),
      .limit_i   (limit),
      .outdates_i(launch_i || exit_i || arrive_i || complete || adjusts),
      .denied_o  (denied),
      .settled_o (walk_settled)
  );

  // One more bit, always held, shows whether the guard is lifting the holds.
  warp_starvation_guard #(.WARPS(WARPS + 1), .PATIENCE(WEAVE_PATIENCE)) guard (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .exit_i   (exit_i),
      .issuing_i(issued_q),
      .hold_i   ({1'b1, denied & load_i}),
      .held_o   ({holding, held_o})
  );

  // The issue pick.
  wire [WARPS-1:0] after_last;
  wire ending, ending_settled;

  warp_ending #(.BITS(COUNT_BITS), .LULL(WEAVE_LULL)) last_blocks (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .launch_i (launch_i),
      .exit_i   (exit_i),
      .live_i   (live_count),
      .issued_i (issued_q),
      .veto_i   (divergent || !filled),
      .ending_o (ending),
      .settled_o(ending_settled)
  );

  matrix_behind #(.N(WARPS), .GROUPS(SLOTS)) younger (
      .order_i  (by_age),
      .entries_i(last & live),
      .behind_o (after_last)
  );

  warp_favoured_pick #(.WARPS(WARPS), .SLOTS(SLOTS)) issue_pick (
      .order_i   (by_age),
      .favoured_i(ending ? after_last : like_gto ? last : lsu_i),
      .request_i (eligible),
      .grant_o   (issue_o)
  );

  // The fetch pick.
  wire in_turn = like_gto || ending || !holding;
  wire [WARPS-1:0] favourites, oldest_fetch;

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) in_order (
      .order_i  (by_age),
      .request_i(fetchable_i),
      .grant_o  (favourites)
  );

  warp_turns #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch_turns (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .request_i   (fetchable_i),
      .favourites_i(favourites),
      .pass_i      (|fetchable_i),
      .grant_o     (oldest_fetch)
  );

  assign fetch_o  = {WARPS{in_turn}} & fetch_in_turn | {WARPS{!in_turn}} & oldest_fetch;
  assign demand_o = 8'd0;
  assign settled  = &{samples_settled, limit_settled, walk_settled, ending_settled, !issued_q};
endmodule
