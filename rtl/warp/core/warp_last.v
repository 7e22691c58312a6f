// The warp that each slot issued most recently.
//
// A warp is forgotten when its number is launched again, which looks the same from outside as
// forgetting it at its exit, and needs neither a reset nor the set of live warps.
module warp_last #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire             clk_i,
    input  wire [WARPS-1:0] launched_i,
    input  wire [WARPS-1:0] eligible_i,  // a slot with any of these issues
    input  wire [WARPS-1:0] issue_i,
    output reg  [WARPS-1:0] last_o       // at most one live warp in each slot
);
  `include "warp_slots.vh"

  reg [WARPS-1:0] kept;
  integer s;
  always @* begin
    kept = last_o & ~launched_i;
    for (s = 0; s < SLOTS; s = s + 1)
      kept = kept & ~({WARPS{|(eligible_i & slot_warps(s))}} & slot_warps(s));
  end

  always @(posedge clk_i) last_o <= kept | issue_i;
endmodule
