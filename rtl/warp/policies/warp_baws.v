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

  localparam GREEDY = BAWS_ISSUE == 0;
  localparam BITS = BLOCKS > 1 ? $clog2(BLOCKS) : 1;
  localparam COUNT_BITS = WARPS < 32 ? $clog2(WARPS + 1) : 6;

  wire [       BITS*WARPS-1:0] block_of;
  wire [    BLOCKS*BLOCKS-1:0] by_age;
  wire [BLOCKS*COUNT_BITS-1:0] waiters;
  wire                         changed;    // those two may differ from a cycle ago
  reg  [    BLOCKS*BLOCKS-1:0] ranking_q;  // an order matrix; only its lower triangle is read

  warp_blocks #(.WARPS(WARPS), .BLOCKS(BLOCKS), .BITS(BITS), .COUNT_BITS(COUNT_BITS)) blocks (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .launch_i        (launch_i),
      .launched_i      (launched),
      .launch_block_i  (launch_block_i),
      .wait_i          (arrive_i && arrive_waits_i),
      .wait_block_i    (event_block_i),
      .complete_i      (complete),
      .complete_block_i(complete_block),
      .block_of_o      (block_of),
      .by_age_o        (by_age),
      .waiters_o       (waiters),
      .changed_o       (changed)
  );

  warp_block_pick #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS), .GREEDY(GREEDY)) issue_pick (
      .ranking_i (ranking_q),
      .block_of_i(block_of),
      .last_i    (last),
      .request_i (eligible),
      .grant_o   (issue_o)
  );

  // Whether block j ranks ahead of block i.
  function is_ahead(input integer j, input integer i);
    is_ahead = GREEDY ? by_age[i*BLOCKS+j] :
        {waiters[j*COUNT_BITS+:COUNT_BITS], by_age[i*BLOCKS+j]} >
        {waiters[i*COUNT_BITS+:COUNT_BITS], 1'b0};
  endfunction

  // Comparing the counts a cycle ahead keeps the comparators out of the pick.
  integer row, peer;
  always @(posedge clk_i)
    if (!rst_ni || changed)
      for (row = 0; row < BLOCKS; row = row + 1)
        for (peer = 0; peer < BLOCKS; peer = peer + 1)
          ranking_q[row*BLOCKS+peer] <= peer < row && (!rst_ni || is_ahead(peer, row));

  wire [WARPS-1:0] favourites, critical_fetch;

  warp_block_pick #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS), .GREEDY(GREEDY)) fetch_pick (
      .ranking_i (ranking_q),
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
