// sm_turn for a dispatcher of one kernel at a time, which picks whenever it has a request. Each launch
// restarts the turn.
module dispatch_turn #(
    parameter ROTATE  = 1,
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [    SMS-1:0] done_i,
    input  wire [    SMS-1:0] request_i,
    input  wire [    SMS-1:0] second_i,
    input  wire               use_second_i,  // pick from second_i instead
    output wire [    SMS-1:0] pick_o,        // one-hot, or zero if there is none to pick
    output wire [SM_BITS-1:0] sm_o,          // the number of pick_o, or zero
    output wire [SM_BITS-1:0] first_o        // the first SM of a launch in this cycle
);
  wire [SMS-1:0] first, unused_ahead;
  wire unused_picking;

  sm_turn #(.ROTATE(ROTATE), .SMS(SMS)) u_turn (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .restart_i(launch_i),
      .done_i   (done_i),
      .set_i    (use_second_i ? second_i : request_i),
      .enable_i (1'b1),
      .picking_o(unused_picking),
      .pick_o   (pick_o),
      .sm_o     (sm_o),
      .move_i   (1'b0),
      .ahead_i  ({SMS{1'b0}}),
      .ahead_o  (unused_ahead),
      .first_o  (first)
  );

  sm_encoder #(.SMS(SMS)) u_first (
      .one_hot_i(first),
      .sm_o     (first_o)
  );
endmodule
