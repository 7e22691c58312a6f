// weave: oaws-dynamic for wide loads only, with the blocks that have warps at a barrier moved to
// the front of its order, and fetch in that same order.
module warp_weave #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter WEAVE_LINES = 16,
    parameter WEAVE_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  localparam BITS = BLOCKS > 1 ? $clog2(BLOCKS) : 1;
  localparam QUADS = (WARPS + 3) / 4;

  wire [WARPS*WARPS-1:0] by_age;
  wire [QUADS*QUADS-1:0] by_quad;
  reg [WARPS*WARPS-1:0] urgent_first;
  wire [WARPS-1:0] oldest, cached, priced;
  wire [5:0] rank;

  age_matrix #(.N(WARPS), .GROUPS(SLOTS)) age (
      .clk_i  (clk_i),
      .move_i (launched),
      .order_o(by_age)
  );

  wire [BITS*WARPS-1:0] block_of;
  wire [WARPS-1:0] freed, awaited;  // of a block whose barrier completes, or gains a waiter
  reg [WARPS-1:0] urgent_q;  // defined for live warps

  plane_registers #(.N(WARPS), .BITS(BITS)) blocks (
      .clk_i      (clk_i),
      .enable_i   (1'b1),
      .decrement_i(NO_WARPS),
      .write_i    (launched),
      .value_i    (launch_block_i[BITS-1:0]),
      .clear_i    (NO_WARPS),
      .planes_o   (block_of)
  );

  planes_equal #(.N(WARPS), .BITS(BITS)) completing (
      .enable_i (complete),
      .planes_i (block_of),
      .value_i  (complete_block[BITS-1:0]),
      .entries_o(freed)
  );

  planes_equal #(.N(WARPS), .BITS(BITS)) arriving (
      .enable_i (arrive_i && arrive_waits_i),
      .planes_i (block_of),
      .value_i  (event_block_i[BITS-1:0]),
      .entries_o(awaited)
  );

  always @(posedge clk_i) urgent_q <= (urgent_q & ~freed | awaited) & ~launched;

  // The order depends on registers alone, so it is known by the time that the requests are.
  integer d;
  always @* begin
    urgent_first = 0;
    for (d = 1; d * SLOTS < WARPS; d = d + 1)
      urgent_first[(d-1)*WARPS+:WARPS] =
          by_age[(d-1)*WARPS+:WARPS] & urgent_q << d * SLOTS |
          ~urgent_q & (by_age[(d-1)*WARPS+:WARPS] | urgent_q << d * SLOTS);
  end

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) in_order (
      .order_i  (urgent_first),
      .request_i(eligible),
      .grant_o  (oldest)
  );

  warp_quad_age #(.WARPS(WARPS)) quad_age (
      .clk_i     (clk_i),
      .launched_i(launched),
      .order_o   (by_quad)
  );

  warp_load_throttle #(
      .WARPS(WARPS), .SLOTS(SLOTS), .LINES(WEAVE_LINES), .PATIENCE(WEAVE_PATIENCE)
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

  wire [WARPS-1:0] next_to_issue, one_fetch;

  warp_greedy #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch_pick (
      .order_i  (urgent_first),
      .last_i   (last),
      .request_i(fetchable_i),
      .grant_o  (next_to_issue)
  );

  warp_turns #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch_turns (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .request_i   (fetchable_i),
      .favourites_i(next_to_issue),
      .pass_i      (|fetchable_i),
      .grant_o     (one_fetch)
  );

  assign fetch_o = slot_fetch_i ? next_to_issue : one_fetch;
endmodule
