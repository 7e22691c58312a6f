// Each slot chooses its first eligible warp after the one that it last issued.
module warp_round_robin #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire [WARPS-1:0] eligible_i,
    output reg  [WARPS-1:0] issue_o
);
  `include "warp_masks.vh"
  `include "warp_slots.vh"

  wire [SLOTS*WARPS-1:0] grants;

  genvar s;
  generate
    for (s = 0; s < SLOTS; s = s + 1) begin : g_slot
      rr_arbiter #(.N(WARPS)) arbiter (
          .clk_i    (clk_i),
          .rst_ni   (rst_ni),
          .request_i(eligible_i & slot_warps(s)),
          .take_i   (|(eligible_i & slot_warps(s))),
          .grant_o  (grants[s*WARPS+:WARPS])
      );
    end
  endgenerate

  integer i;
  always @* begin
    issue_o = NO_WARPS;
    for (i = 0; i < SLOTS; i = i + 1) issue_o = issue_o | grants[i*WARPS+:WARPS];
  end
endmodule
