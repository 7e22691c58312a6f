// The oldest warps, as many as the L1 seems to hold.
//
// A warp joins when a load of its own is priced. Its rank can only fall, so it stays until the
// estimate does, and no comparator is needed for each warp.
module warp_cached_set #(
    parameter WARPS = 48
) (
    input wire clk_i,
    input wire rst_ni,

    input wire       load_done_i,
    input wire [5:0] load_lines_i,
    input wire [5:0] load_hits_i,
    input wire [5:0] load_sets_i,

    input  wire [WARPS-1:0] launched_i,
    input  wire [WARPS-1:0] priced_i,
    input  wire [      5:0] rank_i,    // of that warp
    output reg  [WARPS-1:0] cached_o   // defined for live warps
);
  localparam [31:0] HIGHEST = WARPS > 2 ? WARPS - 1 : 1;
  localparam [WARPS-1:0] NO_WARPS = 0;

  // A long run of divergent loads that hit raises the estimate, and a run of misses lowers it.
  reg [7:0] counter_q;
  reg [5:0] last_rank_q;  // the estimate, less one
  wire reported = load_done_i && load_lines_i > 6'd2;
  wire hit = load_hits_i == load_lines_i;
  wire conflicts = {1'b0, load_lines_i} > {load_sets_i, 1'b0};
  wire saturated = hit ? &counter_q : ~|counter_q;
  wire moves = reported && saturated && last_rank_q != (hit ? HIGHEST[5:0] : 6'd1);
  wire [7:0] step = hit ? 8'd1 : -8'd1;

  always @(posedge clk_i) begin
    if (!rst_ni) counter_q <= 8'd128;
    else if (reported)
      counter_q <= saturated ? 8'd128 : !hit && conflicts ? counter_q >> 1 : counter_q + step;

    if (!rst_ni) last_rank_q <= 6'd1;
    else if (moves) last_rank_q <= last_rank_q + step[5:0];
  end

  wire [WARPS-1:0] joining = rank_i <= last_rank_q ? priced_i : NO_WARPS;

  always @(posedge clk_i) cached_o <= moves && !hit ? NO_WARPS : (cached_o | joining) & ~launched_i;
endmodule
