// The rules that every block dispatcher must obey (see block-port.md), for any simulator.
// Connect each input to the dispatcher's port of the same name, and `inputs_i` to all the
// dispatcher's inputs side by side. It prints each rule that is broken, and from then on holds
// failed_o high. Only the first TRACKED blocks of a grid are checked for coming twice.
`include "block_port_rules.vh"

module block_port_checker #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter SHARING      = 0,  // the dispatcher takes several kernels
    parameter INPUT_BITS   = 1,
    parameter TRACKED      = 65536,
    parameter SM_BITS      = SMS > 128 ? 8 : 7  // derived
) (
    input  wire                  clk_i,
    input  wire                  rst_ni,
    input  wire [INPUT_BITS-1:0] inputs_i,
    input  wire                  launch_i,
    input  wire [          30:0] grid_x_i,
    input  wire [          15:0] grid_y_i, grid_z_i,
    input  wire [           6:0] need_warps_i,
    input  wire [          23:0] need_registers_i, need_shared_i,
    input  wire [       SMS-1:0] ready_i, done_i,
    input  wire                  valid_o, stolen_o, idle_o, quiet_o,
    input  wire [   SM_BITS-1:0] sm_o,
    input  wire [          30:0] x_o,
    input  wire [          15:0] y_o, z_o,
    output wire                  failed_o,

    // These may be left unconnected without SHARING.
    input  wire [           4:0] need_barriers_i,
    input  wire                  launch_cooperative_i,
    input  wire [           3:0] launch_kernel_i, done_kernel_i, kernel_o
);
  localparam [SMS-1:0] SM_0 = 1;
  localparam KERNELS = SHARING ? 16 : 1, KW = SHARING ? 4 : 1;

  // Blocks, warps, registers, bytes and barriers side by side, with room for one block too many.
  localparam AMOUNT = 7 + 8 + 25 + 25 + 7;

  wire [KW-1:0] launched = SHARING ? launch_kernel_i[KW-1:0] : 0;
  wire [KW-1:0] finished = SHARING ? done_kernel_i[KW-1:0] : 0;
  wire [7:0] unused_ids = {launch_kernel_i, done_kernel_i};
  wire [31:0] kernel = SHARING ? {28'd0, kernel_o} : 0;

  // The kernels, by id.
  reg [31:0] grid_x_q[0:KERNELS-1], grid_y_q[0:KERNELS-1], grid_z_q[0:KERNELS-1];
  reg [31:0] undelivered_q[0:KERNELS-1];
  reg [AMOUNT-1:0] needs_q[0:KERNELS-1];
  reg [31:0] launches_q, launched_as_q[0:KERNELS-1];
  reg [31:0] delivered_in_q[0:KERNELS*TRACKED-1];  // the launch that last delivered each block
  reg [KERNELS-1:0] has_left_q, cooperative_q, half_placed_q;
  reg [4:0] overtakes;
  reg [AMOUNT*SMS-1:0] used_q;
  initial launches_q = 0;

  wire [31:0] number = ({16'd0, z_o} * grid_y_q[kernel] + {16'd0, y_o}) * grid_x_q[kernel] + {1'b0, x_o};
  wire [SMS-1:0] delivered = valid_o ? SM_0 << sm_o : {SMS{1'b0}};
  wire is_last = undelivered_q[kernel] == 1;

  function is_oldest(input [KW-1:0] id);
    integer k;
    begin
      is_oldest = 1'b1;
      for (k = 0; k < KERNELS; k = k + 1)
        if (has_left_q[k] && launched_as_q[k] < launched_as_q[id]) is_oldest = 1'b0;
    end
  endfunction

  integer s;
  always @(posedge clk_i) begin
    if (valid_o) begin
      if (number < TRACKED) delivered_in_q[kernel*TRACKED+number] <= launched_as_q[kernel];
      undelivered_q[kernel] <= undelivered_q[kernel] - 1;
      has_left_q[kernel] <= !is_last;
      half_placed_q[kernel] <= cooperative_q[kernel] && !is_last;
      overtakes <= is_oldest(kernel[KW-1:0]) ? 5'd0 : overtakes + {4'd0, is_last};
    end
    if (launch_i) begin
      grid_x_q[launched] <= {1'b0, grid_x_i};
      grid_y_q[launched] <= {16'd0, grid_y_i};
      grid_z_q[launched] <= {16'd0, grid_z_i};
      undelivered_q[launched] <= {1'b0, grid_x_i} * {16'd0, grid_y_i} * {16'd0, grid_z_i};
      needs_q[launched] <= {7'd1, 1'b0, need_warps_i, 1'b0, need_registers_i, 1'b0, need_shared_i,
                            SHARING ? {2'd0, need_barriers_i} : 7'd0};
      has_left_q[launched] <= 1'b1;
      cooperative_q[launched] <= SHARING && launch_cooperative_i;
      launched_as_q[launched] <= launches_q + 1;
      launches_q <= launches_q + 1;
    end
    for (s = 0; s < SMS; s = s + 1)
      if (delivered[s] || done_i[s])
        used_q[AMOUNT*s+:AMOUNT] <= used_q[AMOUNT*s+:AMOUNT] + (delivered[s] ? needs_q[kernel] : 0) -
                                    (done_i[s] ? needs_q[finished] : 0);
    if (!rst_ni) {has_left_q, half_placed_q, overtakes, used_q} <= 0;
  end

  wire [SM_BITS+98:0] outputs = {valid_o, sm_o, x_o, y_o, z_o, stolen_o, kernel, idle_o, quiet_o};
  reg [SM_BITS+98:0] outputs_q;
  reg [INPUT_BITS-1:0] inputs_q;
  reg quiet_q;

  always @(posedge clk_i) {quiet_q, inputs_q, outputs_q} <= {rst_ni && quiet_o, inputs_i, outputs};

  // The facts of block_rules.def.
  wire unknown = ^outputs === 1'bx;
  wire drifted = quiet_q && inputs_i == inputs_q && outputs != outputs_q;
  wire named = kernel != 0;
  wire outside = {1'b0, x_o} >= grid_x_q[kernel] || {16'd0, y_o} >= grid_y_q[kernel] ||
                 {16'd0, z_o} >= grid_z_q[kernel];
  wire watched = 1'b1;
  wire repeated = number < TRACKED && delivered_in_q[kernel*TRACKED+number] === launched_as_q[kernel];
  wire left = |has_left_q;
  wire its_kernel_left = has_left_q[kernel];
  wire sm_ready = |(ready_i & delivered);
  wire [6:0] sm_blocks_used, sm_barriers_used;
  wire [7:0] sm_warps_used;
  wire [24:0] sm_registers_used, sm_shared_used;
  wire interrupts = |half_placed_q && !half_placed_q[kernel];
  wire running = |used_q;
  wire all_ready = &ready_i;

  assign {sm_blocks_used, sm_warps_used, sm_registers_used, sm_shared_used, sm_barriers_used} =
      used_q[AMOUNT*sm_o+:AMOUNT] + needs_q[kernel];

  block_port_rules #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED)
  ) rules (`BLOCK_PORT_RULES_PINS);
endmodule
