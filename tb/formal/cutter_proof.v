// range_cutter keeps its contract, and finishes in time, for every grid of XW by YW by YW bits.
// The induction must span a whole cut: LONGEST + 2 cycles.
module cutter_proof #(
    parameter SMS = 5,
    parameter XW  = 4,
    parameter YW  = 2,
    parameter BW  = XW + 2 * YW
) (
    input  wire          clk_i,
    input  wire          rst_ni,
    input  wire          start_i,
    input  wire [   6:0] first_sm_i,
    input  wire [BW-1:0] new_grid_i,
    output wire          busy_o,
    output wire          valid_o,
    output wire [   6:0] sm_o,
    output wire [BW-1:0] low_o,
    output wire [BW-1:0] high_o
);
  `include "grid.vh"
  localparam LONGEST = BW + SMS + 7;

  reg started_q = 1'b0;
  reg [BW-1:0] grid_q;
  reg [7:0] age_q;
  wire [BW-1:0] grid_i = grid_q;
  wire kept;

  range_cutter #(.SMS(SMS), .XW(XW), .YW(YW)) dut ();  // connected by name

  cutter_contract #(.SMS(SMS), .XW(XW), .YW(YW)) u_contract (
      .clk_i  (clk_i),
      .rst_ni (rst_ni),
      .start_i(start_i),
      .grid_i (grid_q),
      .busy_i (busy_o),
      .valid_i(valid_o),
      .sm_i   (sm_o),
      .low_i  (low_o),
      .high_i (high_o),
      .kept_o (kept)
  );

  always @(posedge clk_i) begin
    started_q <= 1'b1;
    age_q     <= busy_o ? age_q + 1'b1 : 8'd0;
    if (start_i) grid_q <= new_grid_i;
  end

  wire dut_holds_still = started_q && rst_ni && !busy_o && !start_i;
  (* probe = "dut.add_?_q" *) wire [2:0] adding;
  (* probe = "dut.u_divider.axis_q" *) wire [2:0] axis;
  (* probe = "dut.u_divider.loading_q" *) wire loading;
  (* probe = "dut.u_divider.done_o" *) wire divided;

  always @* begin
    if (!started_q) assume (!rst_ni);
    if (start_i && rst_ni) assume (!busy_o && first_sm_i < SMS && in_grid(0, new_grid_i));
    if (started_q) begin
      ranges_tile_the_grid : assert (kept);
      finishes_in_time : assert (!busy_o || age_q < LONGEST);
      rests_when_not_busy : assert (busy_o || {adding, axis, loading, divided} == 0);
      the_longest_cut : cover (valid_o && age_q == LONGEST - 1);
    end
  end
endmodule
