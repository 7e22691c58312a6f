// Grants each slot a warp of the first block in ranking_i that has a request in that slot: the
// slot's last warp if that is one of them, else the lowest-numbered. Combinational.
//
// The warps are searched in groups. Every block finds its own lowest group while the blocks are
// being compared, which leaves only the search within a group for afterwards.
module warp_block_pick #(
    parameter WARPS  = 48,
    parameter BLOCKS = 8,
    parameter SLOTS  = 2,
    parameter GREEDY = 0,   // 1: the last warp wins even outside the first block
    parameter BITS   = BLOCKS > 1 ? $clog2(BLOCKS) : 1
) (
    input  wire [BLOCKS*BLOCKS-1:0] ranking_i,   // an order matrix
    input  wire [   BITS*WARPS-1:0] block_of_i,  // in planes
    input  wire [        WARPS-1:0] last_i,
    input  wire [        WARPS-1:0] request_i,
    output reg  [        WARPS-1:0] grant_o
);
  `include "warp_masks.vh"
  `include "warp_slots.vh"

  localparam [BLOCKS-1:0] BLOCK_0 = 1;
  localparam GROUP = 4;
  localparam [GROUP-1:0] START = 1;
  localparam [WARPS*GROUP-1:0] EVERY_START = {WARPS{START}};
  localparam [WARPS-1:0] STARTS = EVERY_START[WARPS-1:0];  // the first warp of each group

  // The blocks that rank ahead of the one in `block`.
  function [BLOCKS-1:0] ahead_of(input [BLOCKS-1:0] block, input [BLOCKS*BLOCKS-1:0] ranking);
    integer d;
    begin
      ahead_of = {BLOCKS{1'b0}};
      for (d = 1; d < BLOCKS; d = d + 1)
        ahead_of = ahead_of | (block & ranking[(d-1)*BLOCKS+:BLOCKS]) >> d |
                   block << d & ~ranking[(d-1)*BLOCKS+:BLOCKS];
    end
  endfunction

  wire [BLOCKS*WARPS-1:0] members;
  wire [SLOTS*WARPS-1:0] grants;

  genvar m, s;
  generate
    for (m = 0; m < BLOCKS; m = m + 1) begin : g_block
      localparam [31:0] BLOCK = m;

      planes_equal #(.N(WARPS), .BITS(BITS)) its_warps (
          .enable_i (1'b1),
          .planes_i (block_of_i),
          .value_i  (BLOCK[BITS-1:0]),
          .entries_o(members[m*WARPS+:WARPS])
      );
    end

    for (s = 0; s < SLOTS; s = s + 1) begin : g_slot
      wire [WARPS-1:0] request = request_i & slot_warps(s);
      wire [WARPS-1:0] last = last_i & slot_warps(s);
      wire [BITS-1:0] last_block;
      wire [BLOCKS-1:0] holds_last = BLOCK_0 << last_block;
      wire [BLOCKS-1:0] first;
      reg [BLOCKS-1:0] asking;
      integer a;

      always @* for (a = 0; a < BLOCKS; a = a + 1) asking[a] = |(request & members[a*WARPS+:WARPS]);

      planes_read #(.N(WARPS), .BITS(BITS)) block_of_last (
          .planes_i(block_of_i),
          .entry_i (last),
          .value_o (last_block)
      );

      matrix_arbiter #(.N(BLOCKS)) by_ranking (
          .order_i  (ranking_i),
          .request_i(asking),
          .grant_o  (first)
      );

      // This does not wait for `first`: the last warp's rivals are known from registers alone.
      wire last_wins =
          |(request & last) && (GREEDY != 0 || ~|(asking & ahead_of(holds_last, ranking_i)));
      reg [WARPS-1:0] in_block, in_first, beaten;
      integer b;

      always @* begin
        {in_first, beaten} = {2{NO_WARPS}};
        for (b = 0; b < BLOCKS; b = b + 1) begin
          in_block = request & members[b*WARPS+:WARPS];
          in_first = in_first | {WARPS{first[b]}} & members[b*WARPS+:WARPS];
          beaten   = beaten | {WARPS{first[b]}} & STARTS & (in_block ^ -in_block);
        end
        in_first = in_first & request;
        for (b = 1; b < GROUP; b = b + 1) beaten = beaten | (beaten | in_first) << 1 & ~STARTS;
      end

      assign grants[s*WARPS+:WARPS] = last_wins ? last : in_first & ~beaten;
    end
  endgenerate

  integer i;
  always @* begin
    grant_o = NO_WARPS;
    for (i = 0; i < SLOTS; i = i + 1) grant_o = grant_o | grants[i*WARPS+:WARPS];
  end
endmodule
