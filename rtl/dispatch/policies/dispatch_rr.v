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
  `include "sharing_core.vh"

  assign valid_o    = picking;
  assign stolen_o   = 1'b0;
  assign may_start  = 1'b1;
  assign may_resume = 1'b1;
  assign busy       = 1'b0;

  dispatch_in_turn #(.SMS(SMS), .XW(XW), .YW(YW), .KW(KW)) u_in_turn (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .done_i      (done_i),
      .start_i     (start),
      .from_queue_i(from_queue),
      .resume_i    (resume),
      .grid_i      (grid),
      .head_i      (head),
      .next_head_i (next_head),
      .open_i      (open),
      .candidates_i(ready_i & room),
      .picking_o   (picking),
      .pick_o      (pick),
      .sm_o        (sm_o),
      .block_o     (block),
      .unfinished_o(unfinished)
  );
endmodule
