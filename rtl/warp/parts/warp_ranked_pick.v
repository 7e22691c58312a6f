// The "block pick" of docs/warp-policies.md, from a ranking of either shape (see warp_entries.vh):
// in each slot, the last warp if it is in the first block with a request, else that block's
// lowest-numbered request. Combinational.
module warp_ranked_pick #(
    parameter WARPS   = 48,
    parameter SLOTS   = 2,
    parameter ENTRIES = 8,
    parameter BITS    = 3,  // of a block's number
    parameter GREEDY  = 0   // 1: the last warp wins even outside the first block
) (
    input  wire [ENTRIES*ENTRIES-1:0] ranking_i,
    input  wire [     BITS*WARPS-1:0] block_of_i,  // in planes
    input  wire [          WARPS-1:0] last_i,
    input  wire [          WARPS-1:0] request_i,
    output wire [          WARPS-1:0] grant_o
);
  generate
    if (ENTRIES == WARPS) begin : g_warps
      warp_pair_pick #(.WARPS(WARPS), .SLOTS(SLOTS), .BITS(BITS), .GREEDY(GREEDY)) pick (
          .ranking_i (ranking_i),
          .block_of_i(block_of_i),
          .last_i    (last_i),
          .request_i (request_i),
          .grant_o   (grant_o)
      );
    end else begin : g_blocks
      warp_block_pick #(.WARPS(WARPS), .BLOCKS(ENTRIES), .SLOTS(SLOTS), .GREEDY(GREEDY)) pick (
          .ranking_i (ranking_i),
          .block_of_i(block_of_i),
          .last_i    (last_i),
          .request_i (request_i),
          .grant_o   (grant_o)
      );
    end
  endgenerate
endmodule
