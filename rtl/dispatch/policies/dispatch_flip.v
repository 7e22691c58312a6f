// flip: as reset, and every other launch runs backward.
module dispatch_flip #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    `include "block_ports.vh"
);
  `include "block_core.vh"

  dispatch_ranges #(.FLIP(1), .SMS(SMS), .XW(XW), .YW(YW)) u_ranges (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .grid_i      (grid),
      .ready_i     (ready_i),
      .room_i      (room),
      .done_i      (done_i),
      .picking_o   (picking),
      .pick_o      (pick),
      .valid_o     (valid_o),
      .sm_o        (sm_o),
      .block_o     (block),
      .stolen_o    (stolen_o),
      .unfinished_o(unfinished),
      .settled_o   (settled)
  );
endmodule
