// Greedy, then oldest: grants each slot its last warp if that is among the requests, and otherwise
// the request that is first in order_i. Combinational.
module warp_greedy #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire [WARPS*WARPS-1:0] order_i,    // an order matrix with a group for each slot
    input  wire [      WARPS-1:0] last_i,
    input  wire [      WARPS-1:0] request_i,
    output reg  [      WARPS-1:0] grant_o
);
  `include "warp_slots.vh"

  wire [WARPS-1:0] oldest;

  // It sees every request, so that it need not wait for the test of the last warp.
  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) in_order (
      .order_i  (order_i),
      .request_i(request_i),
      .grant_o  (oldest)
  );

  integer s;
  always @* begin
    grant_o = request_i & last_i;
    for (s = 0; s < SLOTS; s = s + 1)
      grant_o = grant_o | {WARPS{~|(request_i & last_i & slot_warps(s))}} & oldest & slot_warps(s);
  end
endmodule
