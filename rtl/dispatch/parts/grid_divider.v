// Divides a grid's block count by SMS, giving the quotient as so many planes, rows and blocks.
//
// This is long division with the grid's sides as the radices, so the count is never formed: each
// axis, z first, divides (the remainder so far) * (its side). An axis takes a cycle to load and one
// for each bit of its side. done_o is high for the cycle after the last; the results then hold.
module grid_divider #(
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               start_i,
    input  wire [XW+2*YW-1:0] grid_i,  // steady from the cycle after start_i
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

  wire [YW-1:0] short_side = axis_q[2] ? grid_i[XW+YW+:YW] : grid_i[XW+:YW];
  wire [XW-1:0] side = axis_q[0] ? grid_i[XW-1:0] : {{XW - YW{1'b0}}, short_side};
  wire stepping = |axis_q && !loading_q;
  wire axis_done = stepping && place_q[0];

  // Horner's rule. The sum is below 3 * SMS, so it adds 0, 1 or 2 to the doubled quotient.
  wire [RW+1:0] sum = {1'b0, remainder_q, 1'b0} + {2'b00, bit_q ? carried_q : {RW{1'b0}}};
  wire twice = sum >= TWICE;
  wire once = sum >= ONCE && !twice;

  always @(posedge clk_i)
    if (start_i) remainder_q <= 1;
    else if (loading_q) begin
      place_q     <= highest_bit(side);
      bit_q       <= 1'b1;
      carried_q   <= remainder_q;
      remainder_q <= 0;
      quotient_q  <= 0;
      finished_q  <= {finished_q[YW-1:0], quotient_q[YW-1:0]};
    end else if (stepping) begin
      place_q <= place_q >> 1;
      bit_q <= |(side & place_q >> 1);
      remainder_q <= twice ? sum[RW-1:0] - TWICE[RW-1:0] :
                     once ? sum[RW-1:0] - ONCE[RW-1:0] : sum[RW-1:0];
      quotient_q <= {twice ? quotient_q[XW-2:0] + 1'b1 : quotient_q[XW-2:0], once};
    end

  always @(posedge clk_i)
    if (!rst_ni) {axis_q, loading_q, done_o} <= 5'd0;
    else begin
      if (start_i) axis_q <= 3'b100;
      else if (axis_done) axis_q <= axis_q >> 1;
      loading_q <= start_i || axis_done && !axis_q[0];
      done_o    <= axis_done && axis_q[0];
    end

  assign quotient_o  = {finished_q, quotient_q};
  assign remainder_o = {{SM_BITS + 1 - RW{1'b0}}, remainder_q};
endmodule
