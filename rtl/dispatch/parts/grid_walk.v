// Goes through a launch's blocks in order, x first. The first is there in the cycle after launch_i.
module grid_walk #(
    parameter XW = 31,
    parameter YW = 16
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [XW+2*YW-1:0] grid_i,       // read with launch_i
    input  wire               take_i,       // block_o is used up
    output reg  [XW+2*YW-1:0] block_o,
    output reg                unfinished_o  // block_o is a block
);
  localparam BW = XW + 2 * YW;

  reg [BW-1:0] grid_q;
  wire [BW-1:0] next_block;
  wire last_block;

  grid_next #(.XW(XW), .YW(YW)) u_next (
      .grid_i (grid_q),
      .block_i(block_o),
      .next_o (next_block),
      .last_o (last_block)
  );

  always @(posedge clk_i)
    if (launch_i) begin
      grid_q  <= grid_i;
      block_o <= {BW{1'b0}};
    end else if (take_i) block_o <= next_block;

  always @(posedge clk_i)
    if (!rst_ni) unfinished_o <= 1'b0;
    else if (launch_i) unfinished_o <= 1'b1;
    else if (take_i && last_block) unfinished_o <= 1'b0;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(take_needs_a_block, !take_i || unfinished_o)
endmodule
