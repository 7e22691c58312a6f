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

  localparam [31:0] PATIENCE = WEAVE_PATIENCE, LINES = WEAVE_LINES;
  localparam BITS = BLOCKS > 1 ? $clog2(BLOCKS) : 1;
  `include "warp_oaws.vh"
  `include "warp_planes.vh"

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

  reg [BITS*WARPS-1:0] block_of_q;
  reg [WARPS-1:0] urgent_q;  // defined for live warps
  reg reordered_q;

  wire [WARPS-1:0] relieved =
      complete ? planes_equal(block_of_q, complete_block[BITS-1:0]) : NO_WARPS;
  wire [WARPS-1:0] awaited =
      arrive_i && arrive_waits_i ? planes_equal(block_of_q, event_block_i[BITS-1:0]) : NO_WARPS;

  always @(posedge clk_i) begin
    if (launch_i) block_of_q <= planes_write(block_of_q, launched, launch_block_i[BITS-1:0]);
    urgent_q <= (urgent_q & ~relieved | awaited) & ~launched;
    reordered_q <= rst_ni && (complete || arrive_i && arrive_waits_i);
  end

  // The order depends on registers alone, so it is known by the time that the requests are.
  reg [WARPS*WARPS-1:0] urgent_first;
  integer w;
  always @*
    for (w = 0; w < WARPS; w = w + 1)
      urgent_first[w*WARPS+:WARPS] = urgent_q[w] ? urgent_q & by_age[w*WARPS+:WARPS]
                                                 : urgent_q | by_age[w*WARPS+:WARPS];

  assign order     = urgent_first;
  assign reordered = reordered_q;

  wire [WARPS-1:0] next_to_issue;

  warp_greedy #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch_pick (
      .order_i  (order),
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
      .grant_o     (fetch_o)
  );
endmodule
