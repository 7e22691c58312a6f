// steal: as flip, and an SM that has run out takes blocks from another, and keeps them.
module dispatch_steal #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter STEAL_QUEUE  = 32
) (
    `include "block_ports.vh"
);
  `include "sharing_core.vh"

  dispatch_ranges #(
      .FLIP(1), .QUEUE(STEAL_QUEUE), .SMS(SMS), .XW(XW), .YW(YW), .KW(KW)
  ) u_ranges (
      .clk_i          (clk_i),
      .rst_ni         (rst_ni),
      .launch_i       (launch_i),
      .launch_grid_i  ({grid_z_i, grid_y_i, grid_x_i}),
      .launch_kernel_i(launch_kernel_i),
      .launch_stream_i(launch_stream_i),
      .ready_i        (ready_i),
      .done_i         (done_i),
      .start_i        (start),
      .from_queue_i   (from_queue),
      .resume_i       (resume),
      .grid_i         (grid),
      .next_head_i    (next_head),
      .has_head_i     (has_head),
      .open_i         (open),
      .room_i         (room),
      .next_room_i    (next_room),
      .picking_o      (picking),
      .pick_o         (pick),
      .valid_o        (valid_o),
      .sm_o           (sm_o),
      .block_o        (block),
      .stolen_o       (stolen_o),
      .unfinished_o   (unfinished),
      .may_start_o    (may_start),
      .may_resume_o   (may_resume),
      .busy_o         (busy)
  );
endmodule
