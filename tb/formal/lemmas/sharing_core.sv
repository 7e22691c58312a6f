// With several kernels, an SM's room is what the ledger had for it.
`include "lemmas.svh"

module sharing_core_lemmas
  import port::*;
(
    input logic clk_i, rst_ni, from_queue_o, open_o, quiet_o,
    input logic [SMS-1:0] room_o, next_room_o, fits
);
  // In the cycle after a change it is still for the old head.
  logic has_changed_q;
  always_ff @(posedge clk_i) has_changed_q <= rst_ni && from_queue_o;
  always_comb a_change_ends_closed : assert (!(has_changed_q && (open_o || |sharing_core.u_queue.change_q)));

  wire [SMS-1:0] offered = !has_changed_q && sharing_core.u_queue.shared_q ? room_o : '0;
  wire is_settled = sharing_core.u_queue.was_busy_q == 0 && sharing_core.u_queue.shared_q && sharing_core.shared;

  for (genvar s = 0; s < SMS; s++) begin : g_sm
    always_comb if (offered[s]) it_has_a_place : assert (sharing_core.u_ledger.lemmas.has_a_place[s]);
    always_comb if (is_settled) its_room_settles : assert (room_o[s] == fits[s]);
  end

  `COROLLARY(11, quiet_keeps_the_room, !quiet_o || next_room_o == room_o)

  for (genvar r = 0; r < 4; r++) begin : g_resource
    wire has_enough = sharing_core.u_ledger.lemmas.has_enough[r];
    always_comb if (|(offered & `MODEL.followed)) it_has_enough : assert (has_enough);
    `COROLLARY(16, a_pick_has_enough, !sharing_core.u_ledger.lemmas.is_picked || has_enough)
  end
endmodule

bind sharing_core sharing_core_lemmas lemmas (.*);
