// What a dispatcher of one kernel at a time has: each SM's room, idle_o and quiet_o. block_core.vh
// connects it.
//
// The policy picks an SM with room, and delivers a block to it in that cycle or a later one. Only
// position_o, idle_o and quiet_o depend on the policy's signals within a cycle.
module block_core #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter BW           = 63,                    // bits of a block's position
    parameter CW           = $clog2(SM_BLOCKS + 1)  // bits of a count of blocks
) (
    // Signals of the port.
    input  wire              clk_i,
    input  wire              rst_ni,
    input  wire              launch_i,
    input  wire [       6:0] need_warps_i,
    input  wire [      23:0] need_registers_i,
    input  wire [      23:0] need_shared_i,
    input  wire [       4:0] need_barriers_i,
    input  wire [   SMS-1:0] done_i,
    input  wire              valid_i,
    output wire [    BW-1:0] position_o,
    output wire              idle_o,
    output wire              quiet_o,

    // From the policy and to it; block_core.vh has their meanings.
    input  wire [   SMS-1:0] pick_i,
    input  wire              picking_i,
    input  wire [    BW-1:0] block_i,
    input  wire              unfinished_i,
    input  wire              settled_i,
    output wire [   SMS-1:0] room_o,
    output wire [SMS*CW-1:0] resident_o
);
  wire empty;
  wire [SMS-1:0] unused_next_room;

  sm_occupancy #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED)
  ) u_occupancy (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .launch_i        (launch_i),
      .need_warps_i    (need_warps_i),
      .need_registers_i(need_registers_i),
      .need_shared_i   (need_shared_i),
      .need_barriers_i (need_barriers_i),
      .shared_i        (1'b0),
      .fits_i          ({SMS{1'b0}}),
      .picking_i       (picking_i),
      .pick_i          (pick_i),
      .picked_i        ({SMS{1'b0}}),
      .done_i          (done_i),
      .room_o          (room_o),
      .next_room_o     (unused_next_room),
      .blocks_o        (resident_o),
      .empty_o         (empty)
  );

  assign position_o = valid_i ? block_i : {BW{1'b0}};
  assign idle_o = empty && !unfinished_i;
  assign quiet_o = settled_i && !(launch_i || |done_i || picking_i);

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(picks_end_with_the_grid, !picking_i || unfinished_i)
  `HEDDLE_ASSERT(delivery_follows_a_pick, !valid_i || picking_i || !empty)
endmodule
