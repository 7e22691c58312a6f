// What the barrier-aware policies know of each block: its warps, its age and its events. The sets
// and the matrix are over the entries of warp_entries.vh. Reset counts as a launch of them all.
module warp_blocks #(
    parameter WARPS   = 48,
    parameter ENTRIES = 8,
    parameter GROUPS  = 1,
    parameter BITS    = 3   // of a block's number
) (
    input wire             clk_i,
    input wire             rst_ni,
    input wire             launch_i,
    input wire [WARPS-1:0] launched_i,
    input wire [ BITS-1:0] launch_block_i,
    input wire             wait_i,            // a warp starts to wait at a barrier
    input wire [ BITS-1:0] wait_block_i,
    input wire             complete_i,        // a barrier completes
    input wire [ BITS-1:0] complete_block_i,

    output wire [     BITS*WARPS-1:0] block_of_o,    // in planes
    output wire [ENTRIES*ENTRIES-1:0] by_age_o,      // an order matrix
    output wire [        ENTRIES-1:0] launching_o,   // the block of each of the three events
    output wire [        ENTRIES-1:0] awaited_o,
    output wire [        ENTRIES-1:0] completing_o
);
  localparam [WARPS-1:0] NO_WARPS = 0;

  plane_registers #(.N(WARPS), .BITS(BITS)) block_of (
      .clk_i      (clk_i),
      .enable_i   (1'b1),
      .decrement_i(NO_WARPS),
      .write_i    (launched_i),
      .value_i    (launch_block_i),
      .clear_i    (NO_WARPS),
      .planes_o   (block_of_o)
  );

  generate
    if (ENTRIES == WARPS) begin : g_warps
      wire [WARPS-1:0] launched_before;

      planes_equal #(.N(WARPS), .BITS(BITS)) launching (
          .enable_i (launch_i),
          .planes_i (block_of_o),
          .value_i  (launch_block_i),
          .entries_o(launched_before)
      );

      planes_equal #(.N(WARPS), .BITS(BITS)) awaited (
          .enable_i (wait_i),
          .planes_i (block_of_o),
          .value_i  (wait_block_i),
          .entries_o(awaited_o)
      );

      planes_equal #(.N(WARPS), .BITS(BITS)) completing (
          .enable_i (complete_i),
          .planes_i (block_of_o),
          .value_i  (complete_block_i),
          .entries_o(completing_o)
      );

      assign launching_o = launched_before | launched_i | {WARPS{!rst_ni}};
    end else begin : g_blocks
      localparam [ENTRIES-1:0] BLOCK_0 = 1;

      assign launching_o  = {ENTRIES{launch_i}} & BLOCK_0 << launch_block_i | {ENTRIES{!rst_ni}};
      assign awaited_o    = {ENTRIES{wait_i}} & BLOCK_0 << wait_block_i;
      assign completing_o = {ENTRIES{complete_i}} & BLOCK_0 << complete_block_i;
    end
  endgenerate

  age_matrix #(.N(ENTRIES), .GROUPS(GROUPS)) age (
      .clk_i  (clk_i),
      .move_i (launching_o),
      .order_o(by_age_o)
  );
endmodule
