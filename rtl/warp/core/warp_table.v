// Which warps are live, and which wait at which barrier. The inputs are those of the port, and keep
// its promises: a launch names a free warp, and an exit or arrival a live one that is not waiting.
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

  wire [BITS*WARPS-1:0] barrier_of;  // meaningful for waiting warps
  wire [WARPS-1:0] at_barrier;
  wire [WARPS-1:0] parking = warp_if(arrive_i && arrive_waits_i, event_warp_i);

  plane_registers #(.N(WARPS), .BITS(BITS)) tags (
      .clk_i      (clk_i),
      .enable_i   (1'b1),
      .decrement_i(NO_WARPS),
      .write_i    (parking),
      .value_i    (arrive_barrier_i[BITS-1:0]),
      .clear_i    (NO_WARPS),
      .planes_o   (barrier_of)
  );

  planes_equal #(.N(WARPS), .BITS(BITS)) match (
      .enable_i (complete_o),
      .planes_i (barrier_of),
      .value_i  (checked_barrier),
      .entries_o(at_barrier)
  );

  assign released_o = waiting_o & at_barrier;

  always @(posedge clk_i)
    if (!rst_ni) begin
      live_o    <= NO_WARPS;
      waiting_o <= NO_WARPS;
    end else begin
      live_o    <= live_o & ~warp_if(exit_i, event_warp_i) | launched_i;
      waiting_o <= waiting_o & ~released_o | parking;
    end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(launch_names_a_free_warp, ~|(launched_i & live_o))
  `HEDDLE_ASSERT(event_names_a_running_warp,
                 ~|(warp_if(exit_i || arrive_i, event_warp_i) & (waiting_o | ~live_o)))
endmodule
