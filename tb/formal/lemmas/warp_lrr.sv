// lrr takes turns in each slot, and so does the fetch that all policies share.
module warp_lrr_lemmas
  import port::*;
(
    input logic clk_i, rst_ni, slot_fetch_i,
    input logic [WARPS-1:0] eligible, issue_o, fetchable_i, fetch_o
);
  `include "warp_slots.vh"

  wire [WARPS-1:0] fetch_after = warp_lrr.warp_core.fetch.after_q;
  wire [SLOTS-1:0][WARPS-1:0] afters;
  logic [WARPS-1:0] issue_after;

  for (genvar s = 0; s < SLOTS; s++) assign afters[s] = warp_lrr.round_robin.g_slot[s].arbiter.after_q & slot_warps(s);

  always_comb begin
    issue_after = '0;
    for (int s = 0; s < SLOTS; s++) issue_after |= afters[s];
    issue_has_a_position : assert (~|(issue_after << SLOTS & ~issue_after));
    fetch_has_a_position : assert (~|(fetch_after << SLOTS & ~fetch_after));
    if (`MODEL.has_run_q ? !`MODEL.slot_fetch_q : 1'b1) one_fetch_has_one : assert (~|(fetch_after << 1 & ~fetch_after));
    if (!`MODEL.has_run_q) it_starts_from_none : assert (fetch_after == 0);
  end

  fair_turns #(WARPS, SLOTS) issue (.*, .request_i(eligible), .grant_i(issue_o), .after_i(issue_after));
  fair_turns #(WARPS, SLOTS) slot_fetch (.*, .request_i(slot_fetch_i ? fetchable_i : '0), .grant_i(fetch_o), .after_i(fetch_after));
  fair_turns #(WARPS, 1) fetch (.*, .request_i(slot_fetch_i ? '0 : fetchable_i), .grant_i(fetch_o), .after_i(fetch_after));
endmodule

bind warp_lrr warp_lrr_lemmas lemmas (.*);
