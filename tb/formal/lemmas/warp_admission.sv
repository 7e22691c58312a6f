// The candidate is in one stage, and has a number once it has been measured.
`include "lemmas.svh"

module warp_admission_lemmas #(
    parameter WARPS = 1
) (
    input logic searching_q, measuring_q, counting_q, pricing_q, testing_q,
    input logic [WARPS-1:0] candidate_q, offered_o,
    input logic [5:0] warp_o
);
  always_comb begin
    it_is_in_one_stage : assert (`ONE_HOT({searching_q, measuring_q, counting_q, pricing_q, testing_q}));
    an_offer_follows_a_test : assert (offered_o == 0 || testing_q || searching_q);
    if (!searching_q) there_is_a_candidate : assert (candidate_q != 0);
    if (counting_q || pricing_q || testing_q) it_has_a_number : assert (candidate_q == WARPS'(1) << warp_o);
  end
endmodule

bind warp_admission warp_admission_lemmas #(WARPS) lemmas (.*);
