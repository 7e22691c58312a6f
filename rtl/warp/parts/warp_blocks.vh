// What saws and baws share: a greedy choice within the first block of a ranking. The policy defines
// GREEDY (see warp_block_pick), writes ranking_q, and drives fetch_o.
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

assign held_o   = NO_WARPS;
assign demand_o = 8'd0;
assign settled  = 1'b1;
