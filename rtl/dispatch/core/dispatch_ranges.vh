// The body of a policy that is sharing_core and dispatch_ranges, for a module with the ports of
// block_ports.vh. It declares dispatch_ranges' ROTATE, FLIP and QUEUE first.
`include "sharing_core.vh"

dispatch_ranges #(
    .ROTATE(ROTATE), .FLIP(FLIP), .QUEUE(QUEUE), .SMS(SMS), .XW(XW), .YW(YW), .KW(KW)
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
