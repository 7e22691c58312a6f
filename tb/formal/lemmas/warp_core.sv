// The policy issues an eligible warp in each slot that has one.
`include "lemmas.svh"

module warp_core_lemmas #(
    parameter WARPS = 1,
    parameter SLOTS = 1
) (
    input logic [WARPS-1:0] issue_i,
    input logic [WARPS-1:0] eligible_o,
    input logic [WARPS-1:0] held_i
);
  `include "warp_slots.vh"

  (* heddle_cut *) wire [3*WARPS-1:0] choices = {issue_i, held_i, eligible_o};

  always_comb only_live_warps_load : assert ((`MODEL.loading_q & ~`MODEL.live_q) == 0);

  `COROLLARY(18, only_eligible_warps_issue, (issue_i & ~eligible_o) == 0)

  for (genvar s = 0; s < SLOTS; s++) begin : g_slot
    `COROLLARY(18, it_issues_if_it_can, |(issue_i & slot_warps(s)) || ~|(eligible_o & slot_warps(s)))
  end
endmodule

bind warp_core warp_core_lemmas #(WARPS, SLOTS) lemmas (.*);
