// The dispatcher that the macro UNIT names, with free inputs turned into ones that keep the model's
// promises (docs/block-port.md). Those that already do pass unchanged. As in the benches, an SM may
// be ready with its barriers used up.
module block_promises #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    input wire [15:0] mutsel,
    `include "block_ports.vh"
);
  localparam CW = $clog2(SM_BLOCKS + 1);
  localparam [SMS-1:0] NONE = 0, SM_0 = 1;

  wire [SMS-1:0] occupied;
  reg [SMS-1:0] promised_q;
  reg may_launch_q;

  wire fits = need_warps_i <= SM_WARPS[6:0] && need_registers_i <= SM_REGISTERS[23:0] &&
              need_shared_i <= SM_SHARED[23:0] && need_barriers_i <= 5'd16;
  wire launch = launch_i && may_launch_q && fits && |grid_x_i && |grid_y_i && |grid_z_i;
  wire [SMS-1:0] ready = ready_i | promised_q, done = done_i & occupied;
  wire [SMS-1:0] delivered = valid_o ? SM_0 << sm_o : NONE;

  always @(posedge clk_i) begin
    may_launch_q <= !rst_ni || idle_o && !launch;
    promised_q   <= rst_ni ? ready & ~delivered : NONE;
  end

  genvar s;
  generate
    for (s = 0; s < SMS; s = s + 1) begin : g_sm
      reg [CW-1:0] held_q;
      assign occupied[s] = |held_q;
      always @(posedge clk_i)
        if (!rst_ni) held_q <= 0;
        else if (delivered[s] != done[s]) held_q <= done[s] ? held_q - 1'b1 : held_q + 1'b1;
    end
  endgenerate

  `UNIT dut ();  // miter.tcl connects it by name, and to launch, ready and done
endmodule
