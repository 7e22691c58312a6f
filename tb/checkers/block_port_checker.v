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
    output wire                  failed_o
);
  localparam [SMS-1:0] SM_0 = 1;

  reg [31:0] grid_x_q, grid_y_q, undelivered_q;
  reg [6*SMS-1:0] resident_q;
  reg [31:0] launches_q, delivered_in_q[0:TRACKED-1];  // the launch that last delivered each
  initial launches_q = 0;

  wire [31:0] number = ({16'd0, z_o} * grid_y_q + {16'd0, y_o}) * grid_x_q + {1'b0, x_o};
  wire [SMS-1:0] delivered = valid_o ? SM_0 << sm_o : {SMS{1'b0}};

  integer s;
  always @(posedge clk_i) begin
    if (valid_o && number < TRACKED) delivered_in_q[number] <= launches_q;
    if (valid_o) undelivered_q <= undelivered_q - 1;
    if (launch_i) begin
      {grid_x_q, grid_y_q} <= {1'b0, grid_x_i, 16'd0, grid_y_i};
      undelivered_q <= {1'b0, grid_x_i} * {16'd0, grid_y_i} * {16'd0, grid_z_i};
      launches_q <= launches_q + 1;
    end
    for (s = 0; s < SMS; s = s + 1)
      resident_q[6*s+:6] <= resident_q[6*s+:6] + {5'd0, delivered[s]} - {5'd0, done_i[s]};
    if (!rst_ni) {undelivered_q, resident_q} <= 0;
  end

  wire [SM_BITS+66:0] outputs = {valid_o, sm_o, x_o, y_o, z_o, stolen_o, idle_o, quiet_o};
  reg [SM_BITS+66:0] outputs_q;
  reg [INPUT_BITS-1:0] inputs_q;
  reg quiet_q;

  always @(posedge clk_i) {quiet_q, inputs_q, outputs_q} <= {rst_ni && quiet_o, inputs_i, outputs};

  // The facts of block_rules.def.
  wire unknown = ^outputs === 1'bx;
  wire drifted = quiet_q && inputs_i == inputs_q && outputs != outputs_q;
  wire watched = 1'b1;
  wire repeated = number < TRACKED && delivered_in_q[number] === launches_q;
  wire left = undelivered_q != 0;
  wire sm_ready = |(ready_i & delivered);
  wire [5:0] on_sm = resident_q[6*sm_o+:6];
  wire running = |resident_q;
  wire all_ready = &ready_i;

  block_port_rules #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED)
  ) rules (`BLOCK_PORT_RULES_PINS);
endmodule
