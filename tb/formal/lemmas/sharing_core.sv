// With several kernels, an SM's room is what the ledger had for it.
`include "lemmas.svh"

module sharing_core_lemmas
  import port::*;
(
    input logic open_o,
    input logic [SMS-1:0] room_o
);
  wire [SMS-1:0] offered = open_o && sharing_core.u_queue.shared_q ? room_o : '0;

  for (genvar s = 0; s < SMS; s++) begin : g_sm
    always_comb if (offered[s]) it_has_a_place : assert (sharing_core.u_ledger.lemmas.has_a_place[s]);
  end

  for (genvar r = 0; r < 4; r++) begin : g_resource
    wire has_enough = sharing_core.u_ledger.lemmas.has_enough[r];
    always_comb if (|(offered & `MODEL.followed)) it_has_enough : assert (has_enough);
    `COROLLARY(16, a_pick_has_enough, !sharing_core.u_ledger.lemmas.is_picked || has_enough)
  end
endmodule

bind sharing_core sharing_core_lemmas lemmas (.*);
