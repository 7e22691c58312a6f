// Stands in for range_cutter.v with anything that keeps its contract. That takes the
// division out of the dispatcher's proof, which can then run on wide grids.
module range_cutter #(
    parameter SMS = 5,
    parameter XW  = 3,
    parameter YW  = 2
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               start_i,
    input  wire [        6:0] first_sm_i,
    input  wire [XW+2*YW-1:0] grid_i,
    output wire               busy_o,
    output wire               valid_o,
    output wire [        6:0] sm_o,
    output wire [XW+2*YW-1:0] low_o,
    output wire [XW+2*YW-1:0] high_o
);
  wire kept;
  (* anyseq *) reg [9+2*(XW+2*YW)-1:0] anything;
  assign {busy_o, valid_o, sm_o, low_o, high_o} = anything;

  cutter_contract #(.SMS(SMS), .XW(XW), .YW(YW)) u_contract (
      .clk_i  (clk_i),
      .rst_ni (rst_ni),
      .start_i(start_i),
      .grid_i (grid_i),
      .busy_i (busy_o),
      .valid_i(valid_o),
      .sm_i   (sm_o),
      .low_i  (low_o),
      .high_i (high_o),
      .kept_o (kept)
  );

  reg started_q = 1'b0;
  always @(posedge clk_i) started_q <= 1'b1;

  // In return cutter_proof assumes this, and a steady grid, which ranges_lemmas proves.
  always @*
    if (started_q) begin
      assume (kept);
      cutter_is_left_alone : assert (!rst_ni || !start_i || !busy_o && first_sm_i < SMS);
    end
endmodule
