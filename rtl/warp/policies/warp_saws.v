// saws, synchronization-aware warp scheduling: blocks go in the order in which they began to wait
// at a barrier, and the rest by age.
module warp_saws #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"
  `include "warp_entries.vh"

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

  reg [ENTRIES-1:0] has_waiters_q, had_waiters_q;  // now, and in the cycle before

  always @(posedge clk_i) begin
    has_waiters_q <= (has_waiters_q | awaited) & ~completing & ~launching;
    had_waiters_q <= rst_ni ? has_waiters_q : {ENTRIES{1'b0}};
  end

  // The ranking already has the order of the blocks that were waiting, and a newcomer follows them.
  wire [ENTRIES-1:0] queued = has_waiters_q & had_waiters_q;

  ranking_matrix #(.N(ENTRIES), .GROUPS(GROUPS), .BITS(2)) by_arrival (
      .clk_i  (clk_i),
      .keys_i ({queued, has_waiters_q}),
      .ties_i (by_age),
      .keep_i (queued),
      .move_i (launching),
      .order_o(ranking)
  );

  warp_ranked_pick #(.WARPS(WARPS), .SLOTS(SLOTS), .ENTRIES(ENTRIES), .BITS(BLOCK_BITS)) pick (
      .ranking_i (ranking),
      .block_of_i(block_of),
      .last_i    (last),
      .request_i (eligible),
      .grant_o   (issue_o)
  );

  assign fetch_o  = fetch_in_turn;
  assign held_o   = NO_WARPS;
  assign demand_o = 8'd0;
  assign settled  = 1'b1;
endmodule
