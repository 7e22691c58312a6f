// Each live warp's rank: the number of older live warps in the SM. A launched warp is the youngest,
// and after an exit the warps younger than that one move up. It takes a cycle to read its rank, so
// a warp still counts, here and in count_o, in the cycle after its exit.
module warp_ranks #(
    parameter WARPS = 48
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [  WARPS-1:0] launched_i,
    input  wire               exit_i,
    input  wire [        5:0] exit_warp_i,
    output reg  [6*WARPS-1:0] ranks_o,      // in planes; undefined for a warp that is not live
    output reg  [        6:0] count_o       // of live warps
);
  localparam BITS = WARPS > 1 ? $clog2(WARPS) : 1;
  `include "warp_masks.vh"

  wire [BITS*WARPS-1:0] ranks;
  wire [BITS-1:0] exit_rank;
  wire [WARPS-1:0] exiting = WARP_0 << exit_warp_i;
  wire [WARPS-1:0] rising;

  reg exited_q;
  reg [BITS-1:0] vacated_q;  // the rank of the warp that has just exited,
  reg rose_q;                // which is one too high if it was rising as it did
  wire [6:0] staying = count_o - {6'd0, exited_q};

  planes_read #(.N(WARPS), .BITS(BITS)) rank_of_exit (
      .planes_i(ranks),
      .entry_i (exiting),
      .value_o (exit_rank)
  );

  // An extra lowest bit turns "above" into "at or above", with no subtraction.
  planes_above #(.N(WARPS), .BITS(BITS + 1)) behind_exit (
      .enable_i (exited_q),
      .planes_i ({ranks, ~NO_WARPS}),
      .value_i  ({vacated_q, !rose_q}),
      .entries_o(rising)
  );

  plane_registers #(.N(WARPS), .BITS(BITS)) registers (
      .clk_i      (clk_i),
      .enable_i   (exited_q || launch_i),
      .decrement_i(rising),
      .write_i    (launched_i),
      .value_i    (staying[BITS-1:0]),
      .clear_i    (NO_WARPS),
      .planes_o   (ranks)
  );

  always @(posedge clk_i) begin
    exited_q <= rst_ni && exit_i;
    if (exit_i) {vacated_q, rose_q} <= {exit_rank, |(rising & exiting)};
    count_o  <= rst_ni ? staying + {6'd0, launch_i} : 7'd0;
  end

  always @* begin
    ranks_o = {6{NO_WARPS}};
    ranks_o[BITS*WARPS-1:0] = ranks;
  end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(launch_names_a_warp, launch_i == |launched_i)
endmodule
