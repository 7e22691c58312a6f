// The rules that every block dispatcher must obey (see block-port.md), for any simulator.
// Connect each input to the dispatcher's port of the same name, and `inputs_i` to all the
// dispatcher's inputs side by side. It prints each rule that is broken, and from then on holds
// failed_o high. Only the first TRACKED blocks of a grid are checked for coming twice.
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
    output reg                   failed_o
);
  localparam [SMS-1:0] SM_0 = 1;

  `include "checker.vh"

  reg [31:0] grid_x, grid_y, grid_z, need_warps, need_registers, need_shared;
  reg [31:0] undelivered, unfinished, resident[0:SMS-1];
  reg [31:0] launches = 0, delivered_in[0:TRACKED-1];  // the launch that last delivered each block
  reg may_be_busy;

  wire [31:0] x = {1'b0, x_o}, y = {16'd0, y_o}, z = {16'd0, z_o}, sm = {{32 - SM_BITS{1'b0}}, sm_o};
  wire [31:0] number = (z * grid_y + y) * grid_x + x;
  wire [31:0] blocks = resident[sm] + 1;
  wire [SM_BITS+66:0] outputs = {valid_o, sm_o, x_o, y_o, z_o, stolen_o, idle_o, quiet_o};

  reg [SM_BITS+66:0] outputs_q;
  reg [INPUT_BITS-1:0] inputs_q;
  reg quiet_q;

  task check_delivery;
    begin
      rule(|(ready_i & SM_0 << sm), "a block goes to an SM that is absent or not ready");
      rule(undelivered != 0, "a block is delivered when none is left");
      rule(x < grid_x && y < grid_y && z < grid_z, "a block is outside the grid");
      rule(number >= TRACKED || delivered_in[number] !== launches, "a block is delivered twice");
      rule(blocks <= SM_BLOCKS && blocks * need_warps <= SM_WARPS &&
               blocks * need_registers <= SM_REGISTERS && blocks * need_shared <= SM_SHARED,
           "an SM is overfilled");
    end
  endtask

  // Counts change more than once in a cycle.
  // verilator lint_off BLKSEQ
  integer s;
  task follow_blocks;
    begin
      if (valid_o) begin
        if (number < TRACKED) delivered_in[number] = launches;
        resident[sm] = blocks;
        undelivered  = undelivered - 1;
      end
      for (s = 0; s < SMS; s = s + 1)
        if (done_i[s]) begin
          resident[s] = resident[s] - 1;
          unfinished  = unfinished - 1;
        end
      may_be_busy = launch_i || may_be_busy && !idle_o;
      if (launch_i) begin
        {grid_x, grid_y, grid_z} = {1'b0, grid_x_i, 16'd0, grid_y_i, 16'd0, grid_z_i};
        need_warps = {25'd0, need_warps_i};
        {need_registers, need_shared} = {8'd0, need_registers_i, 8'd0, need_shared_i};
        undelivered = grid_x * grid_y * grid_z;
        unfinished = undelivered;
        launches = launches + 1;
      end
    end
  endtask

  task forget_blocks;
    begin
      {undelivered, unfinished, may_be_busy} = 0;
      for (s = 0; s < SMS; s = s + 1) resident[s] = 0;
    end
  endtask
  // verilator lint_on BLKSEQ

  always @(posedge clk_i) begin
    if (rst_ni) begin
      rule(^outputs !== 1'bx, "an output is X or Z");
      if (valid_o) check_delivery;
      rule(valid_o || ~|{sm_o, x_o, y_o, z_o, stolen_o}, "outputs are not zero while valid_o is low");
      rule(!idle_o || unfinished == 0, "idle_o is high, yet a block has not run to its end");
      rule(idle_o || may_be_busy, "idle_o is low with no kernel launched");
      rule(!quiet_o || !valid_o, "quiet_o is high in a cycle that delivers a block");
      rule(!quiet_q || inputs_i != inputs_q || outputs == outputs_q,
           "quiet_o was high and no input has changed, yet an output has");
      follow_blocks;
    end else forget_blocks;
    {quiet_q, inputs_q, outputs_q} <= {rst_ni && quiet_o, inputs_i, outputs};
  end
endmodule
