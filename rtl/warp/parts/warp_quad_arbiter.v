// Grants each slot its lowest request in the first quad that has any. Combinational.
module warp_quad_arbiter #(
    parameter WARPS = 48,
    parameter SLOTS = 2,
    parameter QUADS = (WARPS + 3) / 4
) (
    input  wire [QUADS*QUADS-1:0] order_i,    // from warp_quad_age
    input  wire [      WARPS-1:0] request_i,
    output reg  [      WARPS-1:0] grant_o
);
  `include "warp_quads.vh"
  `include "warp_slots.vh"

  wire [SLOTS*QUADS-1:0] firsts;

  genvar s;
  generate
    for (s = 0; s < SLOTS; s = s + 1) begin : g_slot
      matrix_arbiter #(.N(QUADS)) in_order (
          .order_i  (order_i),
          .request_i(quads_of(request_i & slot_warps(s))),
          .grant_o  (firsts[s*QUADS+:QUADS])
      );
    end
  endgenerate

  integer i;
  always @* begin
    grant_o = {WARPS{1'b0}};
    for (i = 0; i < SLOTS; i = i + 1)
      grant_o = grant_o | lowest_in(firsts[i*QUADS+:QUADS], request_i & slot_warps(i));
  end
endmodule
