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

  localparam GREEDY = 0;
  `include "warp_blocks.vh"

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

  assign fetch_o = fetch_in_turn;
endmodule
