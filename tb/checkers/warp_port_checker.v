// The rules that every warp scheduler must obey (see warp-port.md), for any simulator.
// Connect each input to the scheduler's port of the same name, and `inputs_i` to all the scheduler's
// inputs side by side. It prints each rule that is broken, and from then on holds failed_o high.
`include "warp_port_rules.vh"

module warp_port_checker #(
    parameter WARPS      = 48,
    parameter BLOCKS     = 8,
    parameter SLOTS      = 2,
    parameter INPUT_BITS = 1,
    parameter BARRIERS   = BLOCKS < 8 ? 16 : 2 * BLOCKS  // derived
) (
    input  wire                  clk_i,
    input  wire                  rst_ni,
    input  wire [INPUT_BITS-1:0] inputs_i,
    input  wire [     WARPS-1:0] ready_i, sfu_i, lsu_i, fetchable_i,
    input  wire [           2:0] sp_free_i, sfu_free_i, lsu_free_i,
    input  wire                  slot_fetch_i,  // low for a scheduler without it
    input  wire                  launch_i, launch_last_i, exit_i, arrive_i, arrive_waits_i,
    input  wire [           5:0] launch_warp_i, event_warp_i, arrive_barrier_i, arrive_warps_i,
    input  wire [           4:0] launch_block_i, event_block_i,
    input  wire [  BARRIERS-1:0] launch_barriers_i,
    input  wire [     WARPS-1:0] issue_o, fetch_o, waiting_o, released_o, held_o,
    input  wire [           7:0] demand_o,
    input  wire                  quiet_o,
    output wire                  failed_o
);
  localparam [SLOTS-1:0] FIRST = 1;
  localparam [WARPS*SLOTS-1:0] EVERY_FIRST = {WARPS{FIRST}};

  wire [5*WARPS+8:0] outputs = {issue_o, fetch_o, waiting_o, released_o, held_o, demand_o, quiet_o};
  reg [5*WARPS+8:0] outputs_q;
  reg [INPUT_BITS-1:0] inputs_q;
  reg quiet_q;

  always @(posedge clk_i) {quiet_q, inputs_q, outputs_q} <= {rst_ni && quiet_o, inputs_i, outputs};

  // The facts of warp_rules.def.
  wire unknown = ^outputs === 1'bx;
  wire drifted = quiet_q && inputs_i == inputs_q && outputs != outputs_q;
  wire [WARPS-1:0] slot_0 = EVERY_FIRST[WARPS-1:0];
  wire awaits_memory = 1'b1;  // for all that it can tell without the optional inputs

  warp_port_rules #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)) rules (`WARP_PORT_RULES_PINS);
endmodule
