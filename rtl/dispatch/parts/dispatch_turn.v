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
    input  wire               use_second_i,  // pick from second_i, which is then not empty
    output wire [    SMS-1:0] pick_o,        // one-hot, or zero if there is none to pick
    output wire [SM_BITS-1:0] sm_o,          // the number of pick_o, or zero
    output wire [SM_BITS-1:0] first_o        // the first SM of a launch in this cycle
);
  wire [SMS-1:0] first, unused_turn;

  sm_turn #(.ROTATE(ROTATE), .SETS(2), .SMS(SMS)) u_turn (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .restart_i(launch_i),
      .done_i   (done_i),
      .sets_i   ({second_i, request_i}),
      .use_i    ({use_second_i, |request_i && !use_second_i}),
      .pick_o   (pick_o),
      .sm_o     (sm_o),
      .turn_o   (unused_turn),
      .first_o  (first)
  );

  sm_encoder #(.SMS(SMS)) u_first (
      .one_hot_i(first),
      .sm_o     (first_o)
  );
endmodule
