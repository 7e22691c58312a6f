// Which warps are live, and which wait at which barrier. The inputs are those of the port.
module warp_table #(
    parameter WARPS    = 48,
    parameter BLOCKS   = 8,
    parameter BARRIERS = BLOCKS < 8 ? 16 : 2 * BLOCKS
) (
    input wire clk_i,
    input wire rst_ni,

    input wire                launch_i,
    input wire [   WARPS-1:0] launched_i,
    input wire                launch_last_i,
    input wire [BARRIERS-1:0] launch_barriers_i,
    input wire                exit_i,
    input wire                arrive_i,
    input wire [         5:0] event_warp_i,
    input wire                arrive_waits_i,
    input wire [         5:0] arrive_warps_i,
    // verilator lint_off UNUSEDSIGNAL
    // Waived: these are wide enough for the largest SM.
    input wire [         4:0] launch_block_i,
    input wire [         4:0] event_block_i,
    input wire [         5:0] arrive_barrier_i,
    // verilator lint_on UNUSEDSIGNAL

    output reg  [WARPS-1:0] live_o,
    output reg  [WARPS-1:0] waiting_o,
    output wire [WARPS-1:0] released_o,
    output wire             complete_o,
    output reg  [      4:0] complete_block_o
);
  localparam BITS = $clog2(BARRIERS);
  localparam BLOCK_BITS = BLOCKS > 1 ? $clog2(BLOCKS) : 1;
  `include "warp_masks.vh"
  `include "warp_planes.vh"

  wire [4:0] others;
  wire open;

  warp_block_sizes #(.WARPS(WARPS), .BLOCKS(BLOCKS)) sizes (
      .clk_i         (clk_i),
      .rst_ni        (rst_ni),
      .launch_i      (launch_i),
      .launch_last_i (launch_last_i),
      .launch_block_i(launch_block_i[BLOCK_BITS-1:0]),
      .exit_i        (exit_i),
      .event_block_i (event_block_i[BLOCK_BITS-1:0]),
      .others_o      (others),
      .open_o        (open)
  );

  wire [BITS-1:0] checked_barrier;
  wire [BLOCK_BITS-1:0] checked_block;

  warp_barriers #(.BLOCKS(BLOCKS), .BARRIERS(BARRIERS)) barriers (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .clear_i         (launch_barriers_i & {BARRIERS{launch_i}}),
      .exit_i          (exit_i),
      .arrive_i        (arrive_i),
      .arrive_barrier_i(arrive_barrier_i[BITS-1:0]),
      .arrive_warps_i  (arrive_warps_i),
      .block_i         (event_block_i[BLOCK_BITS-1:0]),
      .others_i        (others),
      .open_i          (open),
      .complete_o      (complete_o),
      .barrier_o       (checked_barrier),
      .block_o         (checked_block)
  );

  always @* begin
    complete_block_o = 5'd0;
    complete_block_o[BLOCK_BITS-1:0] = checked_block;
  end

  reg [BITS*WARPS-1:0] barrier_of_q;  // meaningful for waiting warps

  assign released_o =
      complete_o ? waiting_o & planes_equal(barrier_of_q, checked_barrier) : NO_WARPS;

  always @(posedge clk_i) begin
    if (arrive_i)
      barrier_of_q <= planes_write(barrier_of_q, ~waiting_o, arrive_barrier_i[BITS-1:0]);

    if (!rst_ni) begin
      live_o    <= NO_WARPS;
      waiting_o <= NO_WARPS;
    end else begin
      live_o    <= live_o & ~warp_if(exit_i, event_warp_i) | launched_i;
      waiting_o <= waiting_o & ~released_o | warp_if(arrive_i && arrive_waits_i, event_warp_i);
    end
  end
endmodule
