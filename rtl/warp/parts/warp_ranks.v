// Each live warp's rank: the number of older live warps in the SM.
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
  `include "warp_planes.vh"

  // The ranks once the warps younger than `gone` have moved up.
  function [BITS*WARPS-1:0] close_gap(input [BITS*WARPS-1:0] ranks, input [WARPS-1:0] gone);
    close_gap = planes_decrement(ranks, planes_above(ranks, planes_read(ranks, gone)));
  endfunction

  reg [BITS*WARPS-1:0] ranks_q;
  wire [6:0] staying = count_o - {6'd0, exit_i};
  wire [BITS-1:0] youngest = staying[BITS-1:0];

  always @(posedge clk_i) begin
    if (exit_i)
      ranks_q <= planes_write(close_gap(ranks_q, WARP_0 << exit_warp_i), launched_i, youngest);
    else if (launch_i) ranks_q <= planes_write(ranks_q, launched_i, youngest);
    count_o <= rst_ni ? staying + {6'd0, launch_i} : 7'd0;
  end

  always @* begin
    ranks_o = {6{NO_WARPS}};
    ranks_o[BITS*WARPS-1:0] = ranks_q;
  end
endmodule
