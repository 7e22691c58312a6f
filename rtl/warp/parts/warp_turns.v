// Picks one warp for the whole SM from the slots' favourites, the slots taking turns.
module warp_turns #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire [WARPS-1:0] request_i,     // known long before the favourites are
    input  wire [WARPS-1:0] favourites_i,  // one request from each slot that has any
    input  wire             pass_i,        // the next slot has the first say from now on
    output reg  [WARPS-1:0] grant_o
);
  `include "warp_slots.vh"

  wire [SLOTS*SLOTS-1:0] ahead;

  rotating_order #(.N(SLOTS)) slot_order (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .advance_i(pass_i),
      .ahead_o  (ahead)
  );

  reg [SLOTS-1:0] asking;
  integer s;
  always @* begin
    for (s = 0; s < SLOTS; s = s + 1) asking[s] = |(request_i & slot_warps(s));
    grant_o = favourites_i;
    for (s = 0; s < SLOTS; s = s + 1)
      if (|(asking & ahead[s*SLOTS+:SLOTS])) grant_o = grant_o & ~slot_warps(s);
  end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(favourites_are_requests, ~|(favourites_i & ~request_i))
  `HEDDLE_ASSERT(one_grant, ~|(grant_o & grant_o - 1'b1))
endmodule
