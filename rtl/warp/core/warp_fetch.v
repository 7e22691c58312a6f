// The round-robin fetch pick: the first fetchable warp after the one last fetched for, in the whole
// SM or, with slot_fetch_i, in each slot. The pick is combinational, and always taken.
//
// slot_fetch_i holds still, so both kinds of pick share one position and one search in each slot.
module warp_fetch #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire             slot_fetch_i,
    input  wire [WARPS-1:0] fetchable_i,
    output wire [WARPS-1:0] fetch_o
);
  `include "warp_masks.vh"
  `include "warp_slots.vh"

  reg  [WARPS-1:0] after_q;  // the warps above the previous pick
  wire [WARPS-1:0] ahead = fetchable_i & after_q;

  reg [WARPS-1:0] pool;     // the pick is the lowest of these
  reg [WARPS-1:0] passed;   // the warps above it
  reg [WARPS-1:0] resting;  // the warps whose position stays
  reg [WARPS-1:0] own, taking, reached;
  reg wraps;
  integer s;
  always @* begin
    {pool, passed, resting} = {3{NO_WARPS}};
    for (s = 0; s < SLOTS; s = s + 1) begin
      wraps = ~|(ahead & slot_warps(s));
      own = (ahead & {WARPS{!wraps}} | fetchable_i & {WARPS{wraps}}) & slot_warps(s);
      // With one pick for all, a slot that wraps around yields to any that does not.
      taking = {WARPS{slot_fetch_i || !wraps || ~|ahead}} & slot_warps(s);
      pool = pool | own & taking;
      passed = passed | (own ^ -own) & taking;
      resting = resting |
          {WARPS{slot_fetch_i ? ~|(fetchable_i & slot_warps(s)) : ~|fetchable_i}} & slot_warps(s);
    end
    reached = slot_fetch_i ? NO_WARPS : passed | pool;
    for (s = 1; s < SLOTS; s = s + 1) passed = passed | reached << s;
  end

  assign fetch_o = pool & ~passed;

  always @(posedge clk_i) after_q <= rst_ni ? passed | after_q & resting : NO_WARPS;
endmodule
