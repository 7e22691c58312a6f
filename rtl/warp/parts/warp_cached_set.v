// The oldest warps, as many as the L1 seems to hold, and the rank of one other warp.
module warp_cached_set #(
    parameter WARPS = 48
) (
    input wire clk_i,
    input wire rst_ni,

    input wire             launch_i,
    input wire [WARPS-1:0] launched_i,
    input wire             exit_i,
    input wire [      5:0] exit_warp_i,
    input wire [WARPS-1:0] live_i,

    input wire       load_done_i,
    input wire [5:0] load_lines_i,
    input wire [5:0] load_hits_i,
    input wire [5:0] load_sets_i,

    output reg  [WARPS-1:0] cached_o,
    input  wire [WARPS-1:0] whose_i,  // at most one warp
    output wire [      5:0] rank_o    // its rank, or 0 if it is not live
);
  localparam BITS = 6;
  localparam [31:0] HIGHEST = WARPS > 2 ? WARPS - 1 : 1;

  // A long run of divergent loads that hit raises the estimate, and a run of misses lowers it.
  reg [7:0] counter_q;
  reg [5:0] last_rank_q;  // the estimate, less one
  wire reported = load_done_i && load_lines_i > 6'd2;
  wire conflicts = {1'b0, load_lines_i} > {load_sets_i, 1'b0};

  always @(posedge clk_i)
    if (!rst_ni) begin
      counter_q   <= 8'd128;
      last_rank_q <= 6'd1;
    end else if (reported && load_hits_i == load_lines_i) begin
      counter_q <= &counter_q ? 8'd128 : counter_q + 8'd1;
      if (&counter_q && last_rank_q != HIGHEST[5:0]) last_rank_q <= last_rank_q + 6'd1;
    end else if (reported) begin
      counter_q <= ~|counter_q ? 8'd128 : conflicts ? counter_q >> 1 : counter_q - 8'd1;
      if (~|counter_q && last_rank_q != 6'd1) last_rank_q <= last_rank_q - 6'd1;
    end

  wire [BITS*WARPS-1:0] ranks;
  wire [WARPS-1:0] too_young;
  wire [6:0] unused_count;

  warp_ranks #(.WARPS(WARPS)) ranking (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .launch_i   (launch_i),
      .launched_i (launched_i),
      .exit_i     (exit_i),
      .exit_warp_i(exit_warp_i),
      .ranks_o    (ranks),
      .count_o    (unused_count)
  );

  planes_above #(.N(WARPS), .BITS(BITS)) cut_off (
      .enable_i (1'b1),
      .planes_i (ranks),
      .value_i  (last_rank_q),
      .entries_o(too_young)
  );

  always @(posedge clk_i) cached_o <= rst_ni ? live_i & ~too_young : {WARPS{1'b0}};

  planes_read #(.N(WARPS), .BITS(BITS)) rank_of (
      .planes_i(ranks),
      .entry_i (whose_i & live_i),
      .value_o (rank_o)
  );

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(one_rank_is_asked_for, ~|(whose_i & whose_i - 1'b1))
endmodule
