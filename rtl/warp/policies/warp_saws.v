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

  warp_block_pick #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)) issue_pick (
      .ranking_i (ranking_q),
      .block_of_i(block_of),
      .last_i    (last),
      .request_i (eligible),
      .grant_o   (issue_o)
  );

  wire [BLOCKS*BLOCKS-1:0] by_arrival;
  reg [BLOCKS-1:0] has_waiters, begins_waiting;
  integer b;
  always @*
    for (b = 0; b < BLOCKS; b = b + 1) begin
      has_waiters[b] = |waiters[b*COUNT_BITS+:COUNT_BITS];
      begins_waiting[b] = arrive_i && arrive_waits_i && event_block_i == b[4:0] &&
                          (!has_waiters[b] || complete && complete_block == b[4:0]);
    end

  age_matrix #(.N(BLOCKS)) arrivals (
      .clk_i  (clk_i),
      .move_i (begins_waiting),
      .order_o(by_arrival)
  );

  integer i;
  always @(posedge clk_i)
    if (!rst_ni) ranking_q <= {BLOCKS * BLOCKS{1'b1}};
    else if (changed)
      for (i = 0; i < BLOCKS; i = i + 1)
        ranking_q[i*BLOCKS+:BLOCKS] <= has_waiters[i] ? has_waiters & by_arrival[i*BLOCKS+:BLOCKS]
                                                      : has_waiters | by_age[i*BLOCKS+:BLOCKS];

  assign fetch_o  = fetch_in_turn;
  assign held_o   = NO_WARPS;
  assign demand_o = 8'd0;
  assign settled  = 1'b1;
endmodule
