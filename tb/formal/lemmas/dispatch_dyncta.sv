// Each SM's flag says what its count and its limit do. No rule needs this, but the proofs that mutants
// are equivalent do.
module dispatch_dyncta_lemmas
  import port::*;
#(
    parameter CW = 1
) (
    input logic [SMS-1:0] below_limit,
    input logic [SMS*CW-1:0] resident
);
  for (genvar s = 0; s < SMS; s++) begin : g_sm
    wire [CW-1:0] limit = dispatch_dyncta.g_sm[s].u_throttle.limit_q, holds = resident[s*CW+:CW];
    wire may_lag = dispatch_dyncta.sharing_core.u_queue.shared_q && holds == SM_BLOCKS && limit == SM_BLOCKS;

    always_comb
      its_flag_is_right : assert (limit inside {[1 : SM_BLOCKS]} && (holds < limit ? below_limit[s] : !below_limit[s] || may_lag));
  end
endmodule

bind dispatch_dyncta dispatch_dyncta_lemmas #(CW) lemmas (.*);
