// Picks SMs in turn. restart_i puts the turn at the first SM: with ROTATE, the one after the SM that
// finished last; without, SM 0.
module sm_turn #(
    parameter ROTATE  = 1,
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               restart_i,
    input  wire [    SMS-1:0] done_i,
    input  wire [    SMS-1:0] set_i,
    input  wire               enable_i,
    output wire               picking_o,  // with enable_i, unless the set is empty
    output wire [    SMS-1:0] pick_o,     // one-hot, or zero
    output wire [SM_BITS-1:0] sm_o,       // the number of pick_o, or zero
    input  wire               move_i,     // another has picked: ahead_o becomes ahead_i
    input  wire [    SMS-1:0] ahead_i,
    output reg  [    SMS-1:0] ahead_o,    // the SMs from the turn upwards; none is as good as all
    output wire [    SMS-1:0] first_o     // the first SM, one-hot; none is SM 0
);
  localparam [SMS-1:0] NONE = 0;

  wire [SMS-1:0] from_first, above;
  wire [SM_BITS-1:0] next_sm;
  wire any;

  generate
    if (ROTATE) begin : g_rotate
      sm_after_last #(.SMS(SMS)) u_after_last (
          .clk_i  (clk_i),
          .rst_ni (rst_ni),
          .done_i (done_i),
          .above_o(from_first)
      );
    end else begin : g_fixed
      wire [SMS:0] unused = {rst_ni, done_i};
      assign from_first = NONE;
    end
  endgenerate

  sm_search #(.SMS(SMS)) u_search (
      .set_i   (set_i),
      .ahead_i (ahead_o),
      .enable_i(enable_i),
      .first_o (pick_o),
      .sm_o    (next_sm),
      .above_o (above)
  );

  sm_any #(.SMS(SMS)) u_any (.set_i(set_i), .any_o(any));

  assign picking_o = enable_i && any;
  assign sm_o      = picking_o ? next_sm : {SM_BITS{1'b0}};
  assign first_o   = from_first & ~(from_first << 1);

  always @(posedge clk_i)
    if (picking_o) ahead_o <= above;
    else if (restart_i) ahead_o <= from_first;
    else if (move_i) ahead_o <= ahead_i;
endmodule
