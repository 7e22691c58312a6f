// @NAME@: a block dispatcher. As written it is rr: the next block goes to the next SM with room.
// Make each change in its reference, @NAME@.c, as well.
//
//   heddle verify --rtl @NAME@.v
//   heddle run --rtl @NAME@.v jacobi
module block_dispatcher #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    `include "block_ports.vh"
);
  // Counts each SM's blocks. It gives `grid`, `room` and `resident`, and needs `pick`, `picking`,
  // `block`, `unfinished` and `settled`.
  `include "block_core.vh"

  // The policy: the candidates take turns, and each gets the next block.
  wire [SMS-1:0] candidates = ready_i & room & {SMS{unfinished}};

  assign picking  = |candidates;
  assign valid_o  = picking;  // a block is delivered in the cycle of its pick
  assign stolen_o = 1'b0;
  assign settled  = 1'b1;     // hold it low while state of yours moves by itself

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
