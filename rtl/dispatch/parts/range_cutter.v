// Cuts a grid into SMS contiguous ranges, and gives one a cycle once the division is done. It stops
// at the last that has blocks.
//
// Each range's last block is the one before plus the quotient, and plus one while the remainder
// lasts, counting from the block before the grid. The sum is skewed, x then y then z a cycle apart,
// so that no carry crosses two axes in a cycle.
module range_cutter #(
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               start_i,
    input  wire [XW+2*YW-1:0] grid_i,      // steady from start_i, and the next two from the cycle after
    input  wire [SM_BITS-1:0] first_sm_i,  // the owner of range 0,
    input  wire [SM_BITS-1:0] turn_i,      // or this, if there are fewer blocks than SMs
    output reg                busy_o,      // from the cycle after start_i to the last valid_o
    output wire               valid_o,
    output reg  [SM_BITS-1:0] sm_o,
    output reg  [XW+2*YW-1:0] low_o,       // in the next cycle, the range's first block
    output wire [XW+2*YW-1:0] high_o       // and its last
);
  localparam BW = XW + 2 * YW;
  localparam [SM_BITS-1:0] LAST_SM = SMS[SM_BITS-1:0] - 1'b1;

  wire divided;
  wire [BW-1:0] quotient;
  wire [SM_BITS:0] remainder;

  grid_divider #(.SMS(SMS), .XW(XW), .YW(YW)) u_divider (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .start_i    (start_i),
      .grid_i     (grid_i),
      .done_o     (divided),
      .quotient_o (quotient),
      .remainder_o(remainder)
  );

  reg add_x_q, add_y_q, add_z_q, summed_q;
  reg [SM_BITS-1:0] range_q;  // the range whose x is being added
  reg longer_q;  // it is one of those with a block more

  wire small_grid = ~|quotient;
  wire next_is_longer = {1'b0, range_q} + 1'b1 < remainder;
  wire [XW-1:0] x;
  wire [YW-1:0] y;
  wire carry_x, carry_y, unused_last;
  wire [BW-1:0] before_grid, next_low;
  reg [XW-1:0] x_late_q, x_q;
  reg [YW-1:0] y_q, z_q;

  grid_previous #(.XW(XW), .YW(YW)) u_before (
      .plane_i   (grid_i[XW+YW-1:0]),
      .block_i   ({BW{1'b0}}),
      .previous_o(before_grid)
  );

  radix_accumulator #(.W(XW)) u_x (
      .clk_i  (clk_i),
      .clear_i(divided),
      .first_i(before_grid[XW-1:0]),
      .radix_i(grid_i[XW-1:0]),
      .step_i (quotient[XW-1:0]),
      .add_i  (add_x_q),
      .carry_i(longer_q),
      .value_o(x),
      .carry_o(carry_x)
  );

  radix_accumulator #(.W(YW)) u_y (
      .clk_i  (clk_i),
      .clear_i(divided),
      .first_i(before_grid[XW+:YW]),
      .radix_i(grid_i[XW+:YW]),
      .step_i (quotient[XW+:YW]),
      .add_i  (add_y_q),
      .carry_i(carry_x),
      .value_o(y),
      .carry_o(carry_y)
  );

  grid_next #(.XW(XW), .YW(YW)) u_next (
      .grid_i (grid_i),
      .block_i(high_o),
      .next_o (next_low),
      .last_o (unused_last)
  );

  assign high_o  = {z_q, y_q, x_q};
  assign valid_o = add_z_q;

  always @(posedge clk_i) begin
    if (divided) begin
      range_q  <= {SM_BITS{1'b0}};
      longer_q <= |remainder;
      z_q      <= before_grid[XW+YW+:YW];
      low_o    <= {BW{1'b0}};
      sm_o     <= small_grid ? turn_i : first_sm_i;
    end
    if (add_x_q) {range_q, longer_q} <= {range_q + 1'b1, next_is_longer};
    if (add_y_q) x_late_q <= x;
    if (add_z_q) begin
      x_q <= x_late_q;
      y_q <= y;
      z_q <= z_q + quotient[XW+YW+:YW] + {{YW - 1{1'b0}}, carry_y};
    end
    if (valid_o) sm_o <= sm_o == LAST_SM ? {SM_BITS{1'b0}} : sm_o + 1'b1;
    if (summed_q) low_o <= next_low;
  end

  always @(posedge clk_i)
    if (!rst_ni) {add_x_q, add_y_q, add_z_q, summed_q, busy_o} <= 5'd0;
    else begin
      add_x_q <= divided || add_x_q && (small_grid ? next_is_longer : range_q != LAST_SM);
      {add_y_q, add_z_q, summed_q} <= {add_x_q, add_y_q, add_z_q};
      busy_o <= start_i || busy_o && (add_y_q || !valid_o);
    end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(start_waits_for_the_last_cut, !(start_i && busy_o))
endmodule
