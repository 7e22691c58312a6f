// most-room: each block goes to the SM that could hold the most further blocks of its kernel.
// It asks the ledger more than whether one block fits, so it takes sharing_core's parts singly.
module dispatch_most_room #(
    parameter SMS                   = 15,
    parameter SM_BLOCKS             = 8,
    parameter SM_WARPS              = 48,
    parameter SM_REGISTERS          = 32768,
    parameter SM_SHARED             = 49152,
    parameter MOST_ROOM_EVENS_FIRST = 0
) (
    `include "block_ports.vh"
);
  `include "sm_needs.vh"
  localparam XW = `HEDDLE_XW, YW = `HEDDLE_YW, KW = `HEDDLE_KW, BW = XW + 2 * YW;
  localparam NW = BLOCKS_AT + BLOCKS_W, SM_BITS = SMS > 128 ? 8 : 7;

  wire start, from_queue, resume, open, unfinished, searching, ask;
  wire unused_has_head, unused_cooperative, unused_shared;
  wire [BW-1:0] grid, block;
  wire [KW-1:0] head, next_head;
  wire [NW-1:0] need, next_need, wanted;
  wire [SMS-1:0] fits, next, pick, unused_picked;
  wire [SMS*BLOCKS_W-1:0] places;
  wire [SM_BITS-1:0] next_sm;

  kernel_queue #(.KW(KW), .BW(BW), .ALONE(0)) u_queue (
      .clk_i        (clk_i),
      .rst_ni       (rst_ni),
      .launch_i     (launch_i),
      .kernel_i     (launch_kernel_i),
      .priority_i   (launch_priority_i),
      .cooperative_i(launch_cooperative_i),
      .grid_i       ({grid_z_i, grid_y_i, grid_x_i}),
      .empty_i      (places == {SMS{SM_BLOCKS[BLOCKS_W-1:0]}}),
      .valid_i      (valid_o),
      .unfinished_i (unfinished),
      .may_start_i  (1'b1),
      .may_resume_i (1'b1),
      .busy_i       (searching || valid_o || |done_i),
      .start_o      (start),
      .from_queue_o (from_queue),
      .resume_o     (resume),
      .grid_o       (grid),
      .next_head_o  (next_head),
      .head_o       (head),
      .has_head_o   (unused_has_head),
      .cooperative_o(unused_cooperative),
      .open_o       (open),
      .shared_o     (unused_shared),
      .idle_o       (idle_o),
      .quiet_o      (quiet_o)
  );

  sm_ledger #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED),
      .KW          (KW),
      .NW          (NW)
  ) u_ledger (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .launch_i        (launch_i),
      .launch_kernel_i (launch_kernel_i),
      .need_warps_i    (need_warps_i),
      .need_registers_i(need_registers_i),
      .need_shared_i   (need_shared_i),
      .need_barriers_i (need_barriers_i),
      .start_i         (start),
      .from_queue_i    (from_queue),
      .next_head_i     (next_head),
      .pick_i          (pick),
      .done_i          (done_i),
      .done_kernel_i   (done_kernel_i),
      .next_need_o     (next_need),
      .need_o          (need),
      .ask_i           (ask),
      .wanted_i        (wanted),
      .fits_o          (fits),
      .picked_o        (unused_picked),
      .places_o        (places)
  );

  room_search #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED),
      .EVENS_FIRST (MOST_ROOM_EVENS_FIRST),
      .NW          (NW)
  ) u_search (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .start_i     (start),
      .unfinished_i(unfinished),
      .open_i      (open),
      .ready_i     (ready_i),
      .next_need_i (next_need),
      .need_i      (need),
      .ask_o       (ask),
      .wanted_o    (wanted),
      .fits_i      (fits),
      .next_o      (next),
      .picking_o   (valid_o),
      .pick_o      (pick),
      .busy_o      (searching)
  );

  sm_encoder #(.SMS(SMS)) u_encoder (
      .one_hot_i(next),
      .sm_o     (next_sm)
  );

  kernel_walk #(.XW(XW), .YW(YW), .KW(KW)) u_walk (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .start_i     (start),
      .resume_i    (resume),
      .grid_i      (grid),
      .head_i      (head),
      .next_head_i (next_head),
      .take_i      (valid_o),
      .block_o     (block),
      .unfinished_o(unfinished)
  );

  assign {sm_o, kernel_o, z_o, y_o, x_o} = valid_o ? {next_sm, head, block} : 0;
  assign stolen_o = 1'b0;
endmodule
