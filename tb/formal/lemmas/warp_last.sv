// A slot whose last warp is live has no other.
module warp_last_lemmas #(
    parameter WARPS = 1,
    parameter SLOTS = 1
) (
    input logic [WARPS-1:0] last_o
);
  `include "warp_slots.vh"

  for (genvar s = 0; s < SLOTS; s++) begin : g_slot
    wire [WARPS-1:0] last = last_o & slot_warps(s);
    always_comb one_last_warp : assert (~|(last & `MODEL.live_q) || ~|(last & last - 1'b1));
  end
endmodule

bind warp_last warp_last_lemmas #(WARPS, SLOTS) lemmas (.*);
