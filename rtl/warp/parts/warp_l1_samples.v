// What the L1 did in the cycle before: "Samples" under weave in docs/warp-policies.md.
// It does not report the MSHRs' number, so that is the most that have ever been free.
module warp_l1_samples #(
    parameter WARPS = 48
) (
    input wire clk_i,
    input wire rst_ni,

    input wire [      7:0] mshr_free_i,
    input wire             miss_i,
    input wire             load_done_i,
    input wire [      5:0] load_warp_i,
    input wire [      5:0] load_lines_i,
    input wire [      5:0] load_hits_i,
    input wire [WARPS-1:0] denied_i,
    input wire             starving_i,    // a held load could have issued

    output reg  [7:0] capacity_o,
    output reg        crowded_o,   // at most half of the MSHRs were free
    output reg        slack_o,     // over three quarters were
    output reg        starved_o,
    output reg  [5:0] lines_o,     // of a load that was reported,
    output reg  [5:0] misses_o,
    output reg        allowed_o,   // whose warp was not denied
    output reg  [6:0] vote_o,      // signed; its sum stays level if one line in four misses
    output wire       settled_o
);
  `include "warp_masks.vh"

  wire record = mshr_free_i > capacity_o;
  wire crowded = mshr_free_i <= capacity_o >> 1;
  wire slack = {1'b0, mshr_free_i} + {3'b000, capacity_o[7:2]} > {1'b0, capacity_o};
  wire [5:0] lines = load_done_i ? load_lines_i : 6'd0;

  always @(posedge clk_i)
    if (!rst_ni) begin
      {capacity_o, crowded_o, slack_o, starved_o} <= 0;
      {lines_o, misses_o, allowed_o, vote_o} <= 0;
    end else begin
      if (record) capacity_o <= mshr_free_i;
      crowded_o <= crowded;
      slack_o   <= slack;
      starved_o <= starving_i;
      lines_o   <= lines;
      misses_o  <= lines > load_hits_i ? lines - load_hits_i : 6'd0;
      allowed_o <= |(warp_if(load_done_i, load_warp_i) & ~denied_i);
      vote_o    <= {1'b0, lines} - {4'd0, miss_i, 2'd0};
    end

  assign settled_o = ~|{load_done_i, miss_i, lines_o, vote_o, allowed_o, record} &&
                     {crowded, slack, starving_i} == {crowded_o, slack_o, starved_o};
endmodule
