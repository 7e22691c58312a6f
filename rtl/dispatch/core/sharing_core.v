// What every dispatcher of several kernels has: the head, each SM's room for a block of it, idle_o
// and quiet_o. sharing_core.vh connects it, and has the meanings of the policy's signals.
module sharing_core #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter KW           = 4,                     // bits of a kernel's id
    parameter BW           = 63,                    // of a block's position
    parameter CW           = $clog2(SM_BLOCKS + 1)  // of a count of blocks
) (
    // Signals of the port.
    input  wire              clk_i,
    input  wire              rst_ni,
    input  wire              launch_i,
    input  wire [    BW-1:0] grid_i,
    input  wire [       6:0] need_warps_i,
    input  wire [      23:0] need_registers_i,
    input  wire [      23:0] need_shared_i,
    input  wire [       4:0] need_barriers_i,
    input  wire [    KW-1:0] launch_kernel_i,
    input  wire [       2:0] launch_priority_i,
    input  wire              launch_cooperative_i,
    input  wire [   SMS-1:0] done_i,
    input  wire [    KW-1:0] done_kernel_i,
    input  wire              valid_i,
    output wire [    BW-1:0] position_o,
    output wire [    KW-1:0] kernel_o,
    output wire              idle_o,
    output wire              quiet_o,

    // From the policy.
    input  wire [   SMS-1:0] pick_i,
    input  wire              picking_i,
    input  wire [    BW-1:0] block_i,
    input  wire              unfinished_i,
    input  wire              may_start_i,
    input  wire              may_resume_i,
    input  wire              busy_i,

    // To it.
    output wire              start_o,
    output wire              from_queue_o,
    output wire              resume_o,
    output wire [    BW-1:0] grid_o,
    output wire [    KW-1:0] next_head_o,
    output wire [    KW-1:0] head_o,
    output wire              has_head_o,
    output wire              cooperative_o,
    output wire              open_o,
    output wire [   SMS-1:0] room_o,
    output wire [   SMS-1:0] next_room_o,
    output wire [SMS*CW-1:0] resident_o
);
  `include "sm_needs.vh"
  localparam NW = BLOCKS_AT + BLOCKS_W;

  wire empty, shared;

  kernel_queue #(.KW(KW), .BW(BW)) u_queue (
      .clk_i        (clk_i),
      .rst_ni       (rst_ni),
      .launch_i     (launch_i),
      .kernel_i     (launch_kernel_i),
      .priority_i   (launch_priority_i),
      .cooperative_i(launch_cooperative_i),
      .grid_i       (grid_i),
      .empty_i      (empty),
      .valid_i      (valid_i),
      .unfinished_i (unfinished_i),
      .may_start_i  (may_start_i),
      .may_resume_i (may_resume_i),
      .busy_i       (busy_i || picking_i || |done_i),
      .start_o      (start_o),
      .from_queue_o (from_queue_o),
      .resume_o     (resume_o),
      .grid_o       (grid_o),
      .next_head_o  (next_head_o),
      .head_o       (head_o),
      .has_head_o   (has_head_o),
      .cooperative_o(cooperative_o),
      .open_o       (open_o),
      .shared_o     (shared),
      .idle_o       (idle_o),
      .quiet_o      (quiet_o)
  );

  wire [NW-1:0] need, unused_next_need;
  wire [SMS-1:0] fits, picked;
  wire [SMS*CW-1:0] unused_places;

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
      .start_i         (start_o),
      .from_queue_i    (from_queue_o),
      .next_head_i     (next_head_o),
      .pick_i          (pick_i),
      .done_i          (done_i),
      .done_kernel_i   (done_kernel_i),
      .next_need_o     (unused_next_need),
      .need_o          (need),
      .ask_i           (shared),
      .wanted_i        (need),
      .fits_o          (fits),
      .picked_o        (picked),
      .places_o        (unused_places)
  );

  sm_occupancy #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED),
      .LATE        (1)
  ) u_occupancy (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .launch_i        (launch_i),
      .need_warps_i    (need_warps_i),
      .need_registers_i(need_registers_i),
      .need_shared_i   (need_shared_i),
      .need_barriers_i (need_barriers_i),
      .shared_i        (shared),
      .fits_i          (fits & ~picked),
      .picking_i       (picking_i),
      .pick_i          (pick_i),
      .picked_i        (picked),
      .done_i          (done_i),
      .room_o          (room_o),
      .next_room_o     (next_room_o),
      .blocks_o        (resident_o),
      .empty_o         (empty)
  );

  assign {kernel_o, position_o} = valid_i ? {head_o, block_i} : {KW + BW{1'b0}};

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(picks_are_of_the_head, !picking_i || unfinished_i)
  `HEDDLE_ASSERT(delivery_follows_a_pick, !valid_i || picking_i || !empty)
  `HEDDLE_ASSERT(quiet_keeps_the_limit, !quiet_o || !u_occupancy.grow)
endmodule
