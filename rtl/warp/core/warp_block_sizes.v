// How many live warps each block has, and whether it is still being launched.
// The outputs describe event_block_i with this cycle's launch counted, but not its exit.
//
// Only one block is launched at a time. It is counted apart, and joins the others with its last
// warp, so the table needs no incrementer and no reset.
module warp_block_sizes #(
    parameter WARPS  = 48,
    parameter BLOCKS = 8,
    parameter BITS   = BLOCKS > 1 ? $clog2(BLOCKS) : 1
) (
    input  wire            clk_i,
    input  wire            rst_ni,
    input  wire            launch_i,
    input  wire            launch_last_i,
    input  wire [BITS-1:0] launch_block_i,
    input  wire            exit_i,
    input  wire [BITS-1:0] event_block_i,
    output reg  [     4:0] others_o,        // its live warps, less one, unless it is open
    output wire            open_o           // more of its warps are to come
);
  localparam W = WARPS > 16 ? 5 : WARPS > 1 ? $clog2(WARPS) : 1;  // bits of a count
  localparam [W-1:0] ZERO = 0, ONE = 1;

  reg            open_q;
  reg [BITS-1:0] open_block_q;
  reg [   W-1:0] open_warps_q;  // the open block's live warps, or 0 with none open
  reg [   W-1:0] others_q[0:BLOCKS-1];

  wire closes = launch_i && launch_last_i;
  wire in_open = open_q && open_block_q == event_block_i;
  wire [W-1:0] staying = open_warps_q - (exit_i && in_open ? ONE : ZERO);
  wire [W-1:0] others = others_q[event_block_i];

  assign open_o = in_open && !closes;

  always @* begin
    others_o = 5'd0;
    others_o[W-1:0] = in_open ? open_warps_q : others;
  end

  always @(posedge clk_i) begin
    if (exit_i) others_q[event_block_i] <= others - ONE;
    if (closes) others_q[launch_block_i] <= staying;

    if (launch_i) {open_q, open_block_q} <= {!launch_last_i, launch_block_i};
    open_warps_q <= staying + (launch_i ? ONE : ZERO);
    if (!rst_ni || closes) {open_q, open_warps_q} <= {1'b0, ZERO};
  end
endmodule
