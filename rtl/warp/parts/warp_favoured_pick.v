// Grants each slot its first favoured request in order_i, or else its first request. Combinational.
module warp_favoured_pick #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire [WARPS*WARPS-1:0] order_i,     // an order matrix with a group for each slot
    input  wire [      WARPS-1:0] favoured_i,
    input  wire [      WARPS-1:0] request_i,
    output reg  [      WARPS-1:0] grant_o
);
  `include "warp_slots.vh"

  wire [WARPS-1:0] preferred = request_i & favoured_i;
  wire [WARPS-1:0] first_preferred, first;

  // Both searches run beside the test for a favoured request.
  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) among_favoured (
      .order_i  (order_i),
      .request_i(preferred),
      .grant_o  (first_preferred)
  );

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) in_order (
      .order_i  (order_i),
      .request_i(request_i),
      .grant_o  (first)
  );

  integer s;
  always @* begin
    grant_o = first_preferred;
    for (s = 0; s < SLOTS; s = s + 1)
      grant_o = grant_o | {WARPS{~|(preferred & slot_warps(s))}} & first & slot_warps(s);
  end
endmodule
