// Which SMs have room for another block, for a dispatcher with a port list of its own and no
// block_core. It is sm_occupancy without the barriers, which the SMs enforce through ready_i.
module dispatch_resources #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    input  wire           clk_i,
    input  wire           rst_ni,
    input  wire           launch_i,
    input  wire [    6:0] need_warps_i,
    input  wire [   23:0] need_registers_i,
    input  wire [   23:0] need_shared_i,
    input  wire           picking_i,         // |pick_i, which the policy knows earlier
    input  wire [SMS-1:0] pick_i,            // one-hot: the SM that takes a block
    input  wire [SMS-1:0] done_i,
    output wire [SMS-1:0] room_o,
    output wire           empty_o            // no SM holds a block
);
  wire [SMS*$clog2(SM_BLOCKS+1)-1:0] unused_blocks;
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
      .need_barriers_i (5'd0),
      .shared_i        (1'b0),
      .fits_i          ({SMS{1'b0}}),
      .picking_i       (picking_i),
      .pick_i          (pick_i),
      .picked_i        ({SMS{1'b0}}),
      .done_i          (done_i),
      .room_o          (room_o),
      .next_room_o     (unused_next_room),
      .blocks_o        (unused_blocks),
      .empty_o         (empty_o)
  );
endmodule
