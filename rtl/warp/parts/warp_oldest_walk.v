// Denies all but each slot's oldest limit_i runnable warps, and none while that is MOST: "The walk"
// under weave in docs/warp-policies.md. It finds one in each slot and cycle, so it needs no ranks.
module warp_oldest_walk #(
    parameter        WARPS = 48,
    parameter        SLOTS = 2,
    parameter [31:0] MOST  = 24,
    parameter        BITS  = $clog2(MOST + 1)
) (
    input  wire                   clk_i,
    input  wire                   rst_ni,
    input  wire [WARPS*WARPS-1:0] order_i,     // from an age_matrix with a group for each slot
    input  wire [      WARPS-1:0] runnable_i,
    input  wire [       BITS-1:0] limit_i,
    input  wire                   outdates_i,  // one of those two may change; walk again
    output reg  [      WARPS-1:0] denied_o,    // live or not
    output wire                   settled_o
);
  localparam [WARPS-1:0] NO_WARPS = 0;

  reg [WARPS-1:0] picked_q;
  reg [BITS-1:0] steps_q;
  reg walking_q, stale_q;

  wire [WARPS-1:0] oldest;

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) in_order (
      .order_i  (order_i),
      .request_i(runnable_i & ~picked_q),
      .grant_o  (oldest)
  );

  wire unlimited = limit_i == MOST[BITS-1:0];
  wire starts = !unlimited && !walking_q && stale_q;
  wire steps = walking_q && |steps_q;

  always @(posedge clk_i) begin
    if (starts) {picked_q, steps_q} <= {NO_WARPS, limit_i};
    else if (steps) {picked_q, steps_q} <= {picked_q | oldest, steps_q - 1'b1};

    if (!rst_ni || unlimited) denied_o <= NO_WARPS;
    else if (walking_q && !steps) denied_o <= ~picked_q;

    walking_q <= rst_ni && !unlimited && (starts || steps);
    stale_q   <= rst_ni && (outdates_i || stale_q && !starts);
  end

  assign settled_o = !walking_q && (unlimited ? ~|denied_o : !stale_q);
endmodule
