// What the barrier-aware policies know of each block: its warps, its age and its waiters.
module warp_blocks #(
    parameter WARPS      = 48,
    parameter BLOCKS     = 8,
    parameter BITS       = 3,  // of a block's number
    parameter COUNT_BITS = 6   // of a count of its warps
) (
    input wire             clk_i,
    input wire             rst_ni,
    input wire             launch_i,
    input wire [WARPS-1:0] launched_i,
    input wire [      4:0] launch_block_i,
    input wire             wait_i,            // a warp starts to wait at a barrier
    input wire [      4:0] wait_block_i,
    input wire             complete_i,        // a barrier completes
    input wire [      4:0] complete_block_i,

    output wire [       BITS*WARPS-1:0] block_of_o,  // in planes; defined for live warps
    output wire [    BLOCKS*BLOCKS-1:0] by_age_o,    // an order matrix
    output reg  [BLOCKS*COUNT_BITS-1:0] waiters_o,
    output reg                          changed_o    // the last two may differ from a cycle ago
);
  localparam [BLOCKS-1:0] BLOCK_0 = 1;
  localparam [COUNT_BITS-1:0] ZERO = 0, ONE = 1;
  localparam [WARPS-1:0] NO_WARPS = 0;

  plane_registers #(.N(WARPS), .BITS(BITS)) block_of (
      .clk_i      (clk_i),
      .enable_i   (launch_i),
      .decrement_i(NO_WARPS),
      .write_i    (launched_i),
      .value_i    (launch_block_i[BITS-1:0]),
      .clear_i    (NO_WARPS),
      .planes_o   (block_of_o)
  );

  age_matrix #(.N(BLOCKS)) age (
      .clk_i  (clk_i),
      .move_i ({BLOCKS{!rst_ni}} | {BLOCKS{launch_i}} & BLOCK_0 << launch_block_i),
      .order_o(by_age_o)
  );

  integer i;
  always @(posedge clk_i) begin
    if (!rst_ni) waiters_o <= {BLOCKS{ZERO}};
    else if (wait_i || complete_i)
      for (i = 0; i < BLOCKS; i = i + 1)
        if (complete_i && complete_block_i == i[4:0])
          waiters_o[i*COUNT_BITS+:COUNT_BITS] <= wait_i && wait_block_i == i[4:0] ? ONE : ZERO;
        else if (wait_i && wait_block_i == i[4:0])
          waiters_o[i*COUNT_BITS+:COUNT_BITS] <= waiters_o[i*COUNT_BITS+:COUNT_BITS] + ONE;
    changed_o <= rst_ni && (launch_i || wait_i || complete_i);
  end
endmodule
