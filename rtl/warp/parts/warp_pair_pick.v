// What warp_block_pick grants, from a ranking of each slot's warps in which those of a block stand
// together, lower numbers first. Combinational.
//
// The last warp's rivals depend on registers alone, so they are known by the time that the requests
// are, and the test for them runs beside the search.
module warp_pair_pick #(
    parameter WARPS  = 64,
    parameter SLOTS  = 4,
    parameter BITS   = 5,  // of a block's number
    parameter GREEDY = 0   // 1: the last warp has no rivals
) (
    input  wire [WARPS*WARPS-1:0] ranking_i,   // an order matrix with a group for each slot
    input  wire [ BITS*WARPS-1:0] block_of_i,  // in planes
    input  wire [      WARPS-1:0] last_i,
    input  wire [      WARPS-1:0] request_i,
    output reg  [      WARPS-1:0] grant_o
);
  `include "warp_masks.vh"
  `include "warp_slots.vh"

  wire [WARPS-1:0] first, behind_last;
  wire [SLOTS-1:0] last_wins;

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) by_ranking (
      .order_i  (ranking_i),
      .request_i(request_i),
      .grant_o  (first)
  );

  matrix_behind #(.N(WARPS), .GROUPS(SLOTS)) after_last (
      .order_i  (ranking_i),
      .entries_i(last_i),
      .behind_o (behind_last)
  );

  genvar s;
  generate
    for (s = 0; s < SLOTS; s = s + 1) begin : g_slot
      wire [WARPS-1:0] request = request_i & slot_warps(s);
      wire [ BITS-1:0] last_block;
      wire [WARPS-1:0] in_last_block;

      planes_read #(.N(WARPS), .BITS(BITS)) block_of_last (
          .planes_i(block_of_i),
          .entry_i (last_i & slot_warps(s)),
          .value_o (last_block)
      );

      planes_equal #(.N(WARPS), .BITS(BITS)) its_warps (
          .enable_i (1'b1),
          .planes_i (block_of_i),
          .value_i  (last_block),
          .entries_o(in_last_block)
      );

      wire [WARPS-1:0] rivals = GREEDY != 0 ? NO_WARPS : ~behind_last & ~in_last_block;

      assign last_wins[s] = |(request & last_i) && ~|(request & rivals);
    end
  endgenerate

  integer i;
  always @* begin
    grant_o = NO_WARPS;
    for (i = 0; i < SLOTS; i = i + 1)
      grant_o = grant_o | (last_wins[i] ? last_i : first) & slot_warps(i);
  end
endmodule
