// Load admission keeps its budget: a demand, with those whose loads may still be on their way, fits the
// MSHRs that were free a cycle ago, unless nothing was outstanding.
module warp_load_throttle_lemmas #(
    parameter WARPS = 1
) (
    input logic clk_i, rst_ni, load_done_i, mshr_idle_i,
    input logic [7:0] mshr_free_i, demand_o,
    input logic [5:0] load_warp_i,
    input logic [WARPS-1:0] spender, offered
);
  logic [WARPS-1:0] debtor_q;
  logic [7:0] reserve_q, free_q;
  logic was_idle_q;

  always_ff @(posedge clk_i) begin
    reserve_q <= (load_done_i && |(debtor_q & WARPS'(1) << load_warp_i) ? '0 : reserve_q) + demand_o;
    if (|spender) debtor_q <= spender;
    {free_q, was_idle_q} <= {mshr_free_i, mshr_idle_i && reserve_q == 0};
    if (!rst_ni) {reserve_q, debtor_q} <= {8'd0, WARPS'(1)};
  end

  wire spent = warp_load_throttle.budget.spent_q;
  wire [7:0] price = 8'(warp_load_throttle.price);
  wire fits = 9'(reserve_q) + 9'(price) <= 9'(free_q);

  always_comb begin
    the_books_agree : assert (reserve_q == warp_load_throttle.budget.reserved_q + (spent ? price : '0));
    the_debtors_agree : assert (debtor_q == WARPS'(1) << warp_load_throttle.budget.debtor);
    only_a_test_offers_a_charged_load : assert (warp_load_throttle.admission.testing_q || (offered & warp_load_throttle.divergence.seen_q) == 0);
    a_search_follows_a_load : assert (!spent || warp_load_throttle.admission.searching_q);
  end

`ifdef BUILT_IN
  if (1) begin : claims
    always_comb begin
      if (demand_o != 0) loads_keep_the_budget : assert (9'(reserve_q) + 9'(demand_o) <= 9'(free_q) || was_idle_q);
      a_load_joins_another : cover (demand_o != 0 && reserve_q != 0);
      a_load_exceeds_an_idle_l1 : cover (demand_o != 0 && !fits);
    end
  end
`endif
endmodule

bind warp_load_throttle warp_load_throttle_lemmas #(WARPS) lemmas (.*);
