// Gives the head's next block to the next candidate in turn, in the same cycle: the whole of rr.
// The signals are those of the port and of sharing_core.vh.
module dispatch_in_turn #(
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter KW      = 4,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire [    SMS-1:0] done_i,
    input  wire               start_i,
    input  wire               from_queue_i,
    input  wire               resume_i,
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire [     KW-1:0] head_i,
    input  wire [     KW-1:0] next_head_i,
    input  wire               open_i,
    input  wire [    SMS-1:0] candidates_i,  // ready, and with room
    output wire               picking_o,
    output wire [    SMS-1:0] pick_o,
    output wire [SM_BITS-1:0] sm_o,
    output wire [XW+2*YW-1:0] block_o,
    output wire               unfinished_o
);
  wire [SMS-1:0] unused_ahead, unused_first;

  sm_turn #(.ROTATE(1), .SMS(SMS)) u_turn (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .restart_i(start_i && !from_queue_i),
      .done_i   (done_i),
      .set_i    (candidates_i),
      .enable_i (open_i && unfinished_o),
      .picking_o(picking_o),
      .pick_o   (pick_o),
      .sm_o     (sm_o),
      .move_i   (1'b0),
      .ahead_i  ({SMS{1'b0}}),
      .ahead_o  (unused_ahead),
      .first_o  (unused_first)
  );

  kernel_walk #(.XW(XW), .YW(YW), .KW(KW)) u_walk (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .start_i     (start_i),
      .resume_i    (resume_i),
      .grid_i      (grid_i),
      .head_i      (head_i),
      .next_head_i (next_head_i),
      .take_i      (picking_o),
      .block_o     (block_o),
      .unfinished_o(unfinished_o)
  );
endmodule
