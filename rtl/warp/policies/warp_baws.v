// baws, barrier-aware warp scheduling: the block with the most warps at its barrier goes first,
// both for issue and for fetch.
module warp_baws #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter BAWS_ISSUE = 1,
    parameter BAWS_FETCH = 1
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"
  `include "warp_entries.vh"

  localparam GREEDY = BAWS_ISSUE == 0;
  localparam COUNT_BITS = WARPS < 8 ? $clog2(WARPS + 1) : 4;
  localparam [ENTRIES-1:0] NO_ENTRIES = 0;

  wire [BLOCK_BITS*WARPS-1:0] block_of;
  wire [ENTRIES*ENTRIES-1:0] by_age, ranking;
  wire [ENTRIES-1:0] launching, awaited, completing;

  warp_blocks #(.WARPS(WARPS), .ENTRIES(ENTRIES), .GROUPS(GROUPS), .BITS(BLOCK_BITS)) blocks (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .launch_i        (launch_i),
      .launched_i      (launched),
      .launch_block_i  (launch_block_i[BLOCK_BITS-1:0]),
      .wait_i          (arrive_i && arrive_waits_i),
      .wait_block_i    (event_block_i[BLOCK_BITS-1:0]),
      .complete_i      (complete),
      .complete_block_i(complete_block[BLOCK_BITS-1:0]),
      .block_of_o      (block_of),
      .by_age_o        (by_age),
      .launching_o     (launching),
      .awaited_o       (awaited),
      .completing_o    (completing)
  );

  wire [COUNT_BITS*ENTRIES-1:0] waiters_n;  // the counts' complements, which fall as those rise
  wire [ENTRIES-1:0] countable;

  planes_above #(.N(ENTRIES), .BITS(COUNT_BITS)) below_limit (
      .enable_i (1'b1),
      .planes_i (waiters_n),
      .value_i  ({COUNT_BITS{1'b0}}),
      .entries_o(countable)
  );

  plane_registers #(.N(ENTRIES), .BITS(COUNT_BITS)) counts (
      .clk_i      (clk_i),
      .enable_i   (1'b1),
      .decrement_i(awaited & countable),
      .write_i    (completing | launching),
      .value_i    ({COUNT_BITS{1'b1}}),
      .clear_i    (NO_ENTRIES),
      .planes_o   (waiters_n)
  );

  ranking_matrix #(.N(ENTRIES), .GROUPS(GROUPS), .BITS(COUNT_BITS)) most_waiting (
      .clk_i  (clk_i),
      .keys_i (GREEDY ? {COUNT_BITS{NO_ENTRIES}} : ~waiters_n),
      .ties_i (by_age),
      .keep_i (NO_ENTRIES),
      .move_i (launching),
      .order_o(ranking)
  );

  warp_ranked_pick #(
      .WARPS(WARPS), .SLOTS(SLOTS), .ENTRIES(ENTRIES), .BITS(BLOCK_BITS), .GREEDY(GREEDY)
  ) issue_pick (
      .ranking_i (ranking),
      .block_of_i(block_of),
      .last_i    (last),
      .request_i (eligible),
      .grant_o   (issue_o)
  );

  wire [WARPS-1:0] favourites, critical_fetch;

  warp_ranked_pick #(
      .WARPS(WARPS), .SLOTS(SLOTS), .ENTRIES(ENTRIES), .BITS(BLOCK_BITS), .GREEDY(GREEDY)
  ) fetch_pick (
      .ranking_i (ranking),
      .block_of_i(block_of),
      .last_i    (last),
      .request_i (fetchable_i),
      .grant_o   (favourites)
  );

  warp_turns #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch_turns (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .request_i   (fetchable_i),
      .favourites_i(favourites),
      .pass_i      (|fetchable_i),
      .grant_o     (critical_fetch)
  );

  assign fetch_o  = BAWS_FETCH == 0 ? fetch_in_turn : slot_fetch_i ? favourites : critical_fetch;
  assign held_o   = NO_WARPS;
  assign demand_o = 8'd0;
  assign settled  = 1'b1;
endmodule
