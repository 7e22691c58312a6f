// dealer: a block dispatcher. As written it is rr: the next block goes to the next SM with room.
// Make each change in its reference, dealer.c, as well.
//
//   heddle verify --rtl dealer.v
//   heddle run --rtl dealer.v jacobi
module block_dispatcher #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    input  wire           clk_i,
    input  wire           rst_ni,
    input  wire           launch_i,
    input  wire [   30:0] grid_x_i,
    input  wire [   15:0] grid_y_i,
    input  wire [   15:0] grid_z_i,
    input  wire [    6:0] need_warps_i,
    input  wire [   23:0] need_registers_i,
    input  wire [   23:0] need_shared_i,
    input  wire [SMS-1:0] ready_i,
    input  wire [SMS-1:0] done_i,
    output wire           valid_o,
    output wire [    6:0] sm_o,
    output wire [   30:0] x_o,
    output wire [   15:0] y_o,
    output wire [   15:0] z_o,
    output wire           stolen_o,
    output wire           idle_o,
    output wire           quiet_o
);
  reg [62:0] grid_q, block_q;  // each is {z, y, x}
  reg unfinished_q;  // blocks are left

  wire [SMS-1:0] room, pick;
  wire [62:0] next_block;
  wire [6:0] unused_first;
  wire empty, last_block;

  // The policy: the candidates take turns.
  wire [SMS-1:0] candidates = ready_i & room & {SMS{unfinished_q}};

  assign valid_o = |candidates;
  assign {z_o, y_o, x_o} = valid_o ? block_q : 63'd0;
  assign stolen_o = 1'b0;
  assign idle_o = empty && !unfinished_q;
  assign quiet_o = !(launch_i || |done_i || valid_o);

  always @(posedge clk_i)
    if (!rst_ni) unfinished_q <= 1'b0;
    else if (launch_i) begin
      unfinished_q <= 1'b1;
      grid_q <= {grid_z_i, grid_y_i, grid_x_i};
      block_q <= 63'd0;
    end else if (valid_o) begin
      unfinished_q <= !last_block;
      block_q <= next_block;
    end

  grid_next u_next (
      .grid_i (grid_q),
      .block_i(block_q),
      .next_o (next_block),
      .last_o (last_block)
  );

  dispatch_turn #(
      .ROTATE(1),  // a launch starts after the SM that finished last
      .SMS   (SMS)
  ) u_turn (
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

  dispatch_resources #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED)
  ) u_resources (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .launch_i        (launch_i),
      .need_warps_i    (need_warps_i),
      .need_registers_i(need_registers_i),
      .need_shared_i   (need_shared_i),
      .picking_i       (valid_o),
      .pick_i          (pick),
      .done_i          (done_i),
      .room_o          (room),
      .empty_o         (empty)
  );
endmodule
