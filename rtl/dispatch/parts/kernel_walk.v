// Goes through the head's blocks in order, x first, and keeps the place of each kernel that is
// displaced. The first block is there in the cycle after start_i.
module kernel_walk #(
    parameter XW = 31,
    parameter YW = 16,
    parameter KW = 4
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               start_i,      // this and the next four are sharing_core.vh's
    input  wire               resume_i,
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire [     KW-1:0] head_i,
    input  wire [     KW-1:0] next_head_i,
    input  wire               take_i,       // block_o is used up
    output reg  [XW+2*YW-1:0] block_o,
    output reg                unfinished_o  // block_o is a block
);
  localparam BW = XW + 2 * YW;

  reg [BW-1:0] grid_q, places_q[0:2**KW-1];
  wire [BW-1:0] next_block;
  wire last_block;

  grid_next #(.XW(XW), .YW(YW)) u_next (
      .grid_i (grid_q),
      .block_i(block_o),
      .next_o (next_block),
      .last_o (last_block)
  );

  always @(posedge clk_i) begin
    if (start_i) places_q[head_i] <= block_o;
    if (start_i) grid_q <= grid_i;
    if (take_i) block_o <= next_block;
    else if (start_i) block_o <= resume_i ? places_q[next_head_i] : {BW{1'b0}};
  end

  always @(posedge clk_i)
    if (!rst_ni) unfinished_o <= 1'b0;
    else if (start_i) unfinished_o <= 1'b1;
    else if (take_i && last_block) unfinished_o <= 1'b0;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(take_needs_a_block, !take_i || unfinished_o && !start_i)
endmodule
