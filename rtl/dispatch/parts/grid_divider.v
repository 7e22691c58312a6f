// Divides a grid's block count by SMS, giving the quotient as so many planes, rows and blocks.
//
// This is long division with the grid's sides as the radices, so the count is never formed: each
// axis, z first, divides (the remainder so far) * (its side). An axis takes a cycle to load and one
// for each bit of its side, and the quotient follows a cycle behind. done_o is then high for a cycle,
// and the results hold.
module grid_divider #(
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               start_i,
    input  wire [XW+2*YW-1:0] grid_i,  // steady from start_i, in whose cycle z loads
    output reg                done_o,
    output wire [XW+2*YW-1:0] quotient_o,
    output wire [  SM_BITS:0] remainder_o
);
  localparam RW = $clog2(SMS + 1);
  localparam [RW+1:0] ONCE = SMS[RW+1:0], TWICE = ONCE << 1;

  reg [2:0] axis_q;  // one-hot {z, y, x}; zero at rest
  reg loading_q;
  reg [XW-1:0] place_q;  // one-hot: the bit of the side being taken
  reg bit_q;  // its value
  reg [RW-1:0] carried_q;  // the previous axis's remainder
  reg [RW-1:0] remainder_q;
  reg loaded_q, stepped_q, ended_q;  // the last cycle loaded an axis, took a bit, or took the last
  reg twice_q, once_q;  // what that bit adds to the quotient
  reg [XW-1:0] quotient_q;
  reg [2*YW-1:0] finished_q;  // the quotients of the two axes before

  function [XW-1:0] highest_bit(input [XW-1:0] value);
    integer distance;
    begin
      highest_bit = value;
      for (distance = 1; distance < XW; distance = 2 * distance)
        highest_bit = highest_bit | highest_bit >> distance;
      highest_bit = highest_bit & ~(highest_bit >> 1);
    end
  endfunction

  wire [YW-1:0] short_side = axis_q[1] ? grid_i[XW+:YW] : grid_i[XW+YW+:YW];
  wire [XW-1:0] side = axis_q[0] ? grid_i[XW-1:0] : {{XW - YW{1'b0}}, short_side};
  wire stepping = |axis_q && !loading_q;
  wire axis_done = stepping && place_q[0];

  // Horner's rule. The sum is below 3 * SMS, so it adds 0, 1 or 2 to the doubled quotient.
  wire [RW+1:0] sum = {1'b0, remainder_q, 1'b0} + {2'b00, bit_q ? carried_q : {RW{1'b0}}};
  wire twice = sum >= TWICE;
  wire once = sum >= ONCE && !twice;

  always @(posedge clk_i)
    if (start_i || loading_q) begin
      place_q     <= highest_bit(side);
      bit_q       <= 1'b1;
      carried_q   <= loading_q ? remainder_q : 1;
      remainder_q <= 0;
    end else if (stepping) begin
      place_q <= place_q >> 1;
      bit_q <= |(side & place_q >> 1);
      remainder_q <= twice ? sum[RW-1:0] - TWICE[RW-1:0] :
                     once ? sum[RW-1:0] - ONCE[RW-1:0] : sum[RW-1:0];
      {twice_q, once_q} <= {twice, once};
    end

  always @(posedge clk_i)
    if (loaded_q) {finished_q, quotient_q} <= {finished_q[YW-1:0], quotient_q[YW-1:0], {XW{1'b0}}};
    else if (stepped_q) quotient_q <= {twice_q ? quotient_q[XW-2:0] + 1'b1 : quotient_q[XW-2:0], once_q};

  always @(posedge clk_i)
    if (!rst_ni) {axis_q, loading_q, loaded_q, stepped_q, ended_q, done_o} <= 8'd0;
    else begin
      if (start_i) axis_q <= 3'b100;
      else if (axis_done) axis_q <= axis_q >> 1;
      loading_q <= axis_done && !axis_q[0];
      {loaded_q, stepped_q, ended_q, done_o} <= {start_i || loading_q, stepping, axis_done && axis_q[0], ended_q};
    end

  assign quotient_o  = {finished_q, quotient_q};
  assign remainder_o = {{SM_BITS + 1 - RW{1'b0}}, remainder_q};
endmodule
