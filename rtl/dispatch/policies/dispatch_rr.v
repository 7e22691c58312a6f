// rr: the next block of the grid goes to the next SM that can take it, in the same cycle.
module dispatch_rr #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    `include "block_ports.vh"
);
  `include "block_core.vh"

  wire [SMS-1:0] candidates = ready_i & room & {SMS{unfinished}};

  assign picking  = |candidates;
  assign valid_o  = picking;
  assign stolen_o = 1'b0;
  assign settled  = 1'b1;

  wire [SM_BITS-1:0] unused_first;

  dispatch_turn #(.ROTATE(1), .SMS(SMS)) u_turn (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .done_i      (done_i),
      .request_i   (candidates),
      .second_i    ({SMS{1'b0}}),
      .use_second_i(1'b0),
      .pick_o      (pick),
      .sm_o        (sm_o),
      .first_o     (unused_first)
  );

  grid_walk #(.XW(XW), .YW(YW)) u_walk (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .grid_i      (grid),
      .take_i      (picking),
      .block_o     (block),
      .unfinished_o(unfinished)
  );
endmodule
