// Cuts a grid into SMS contiguous ranges, and gives one a cycle once the division is done.
//
// Each bound is the one before plus the quotient, and plus one while the remainder lasts. The sum
// is skewed, x then y then z a cycle apart, so that no carry crosses two axes in a cycle.
module range_cutter #(
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               start_i,
    input  wire [SM_BITS-1:0] first_sm_i,  // the owner of range 0, read with start_i
    input  wire [XW+2*YW-1:0] grid_i,      // steady from the cycle after start_i
    output reg                busy_o,      // from the cycle after start_i to the last valid_o
    output reg                valid_o,
    output reg  [SM_BITS-1:0] sm_o,
    output reg  [XW+2*YW-1:0] low_o,       // the range's first block
    output wire [XW+2*YW-1:0] high_o       // the block after its last
);
  localparam BW = XW + 2 * YW;
  localparam [SM_BITS-1:0] LAST_SM = SMS[SM_BITS-1:0] - 1'b1;

  wire divided;
  wire [BW-1:0] quotient;
  wire [SM_BITS:0] remainder;

  grid_divider #(
      .SMS(SMS),
      .XW (XW),
      .YW (YW)
  ) u_divider (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .start_i    (start_i),
      .grid_i     (grid_i),
      .done_o     (divided),
      .quotient_o (quotient),
      .remainder_o(remainder)
  );

  reg add_x_q, add_y_q, add_z_q;
  reg [SM_BITS-1:0] range_q;  // the range whose x is being added
  reg longer_q;  // it is one of those with a block more

  wire [XW-1:0] x;
  wire [YW-1:0] y;
  wire carry_x, carry_y;
  reg [XW-1:0] x_late_q, x_q;
  reg [YW-1:0] y_q, z_q;

  radix_accumulator #(
      .W(XW)
  ) u_x (
      .clk_i  (clk_i),
      .clear_i(divided),
      .radix_i(grid_i[XW-1:0]),
      .step_i (quotient[XW-1:0]),
      .add_i  (add_x_q),
      .carry_i(longer_q),
      .value_o(x),
      .carry_o(carry_x)
  );

  radix_accumulator #(
      .W(YW)
  ) u_y (
      .clk_i  (clk_i),
      .clear_i(divided),
      .radix_i(grid_i[XW+:YW]),
      .step_i (quotient[XW+:YW]),
      .add_i  (add_y_q),
      .carry_i(carry_x),
      .value_o(y),
      .carry_o(carry_y)
  );

  assign high_o = {z_q, y_q, x_q};

  always @(posedge clk_i) begin
    if (divided) begin
      range_q  <= {SM_BITS{1'b0}};
      longer_q <= |remainder;
      z_q      <= {YW{1'b0}};
      low_o    <= {BW{1'b0}};
    end
    if (add_x_q) begin
      range_q  <= range_q + 1'b1;
      longer_q <= {1'b0, range_q} + 1'b1 < remainder;
    end
    if (add_y_q) x_late_q <= x;
    if (add_z_q) begin
      x_q <= x_late_q;
      y_q <= y;
      z_q <= z_q + quotient[XW+YW+:YW] + {{YW - 1{1'b0}}, carry_y};
    end
    if (start_i) sm_o <= first_sm_i;
    if (valid_o) begin
      sm_o  <= sm_o == LAST_SM ? {SM_BITS{1'b0}} : sm_o + 1'b1;
      low_o <= high_o;
    end
  end

  always @(posedge clk_i)
    if (!rst_ni) {add_x_q, add_y_q, add_z_q, valid_o, busy_o} <= 5'd0;
    else begin
      add_x_q <= divided || add_x_q && range_q != LAST_SM;
      {add_y_q, add_z_q, valid_o} <= {add_x_q, add_y_q, add_z_q};
      busy_o <= start_i || busy_o && (add_z_q || !valid_o);
    end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(start_waits_for_the_last_cut, !(start_i && busy_o))
endmodule
