// The warps that count have the ranks from 0 up, each its own. No rule needs this, but the proofs that
// mutants are equivalent do.
module warp_ranks_lemmas #(
    parameter WARPS = 1,
    parameter BITS  = 1
) (
    input logic [BITS*WARPS-1:0] ranks,
    input logic [6:0] count_o,
    input logic [BITS-1:0] vacated_q,
    input logic exited_q, rose_q
);
  if (WARPS <= 8) begin : g_small
    logic [WARPS:0] taken;
    logic is_shared;
    logic [BITS-1:0] rank;

    always_comb begin
      taken = (WARPS + 1)'(exited_q) << vacated_q - BITS'(rose_q);
      is_shared = 1'b0;
      for (int w = 0; w < WARPS; w++) begin
        for (int p = 0; p < BITS; p++) rank[p] = ranks[p*WARPS+w];
        is_shared |= `MODEL.live_q[w] && taken[rank];
        taken[rank] |= `MODEL.live_q[w];
      end
      each_rank_is_taken_once : assert (!is_shared && count_o <= WARPS && taken == ~({WARPS + 1{1'b1}} << count_o));
      a_rank_rises_from_above_0 : assert (!(exited_q && rose_q && vacated_q == 0));
    end
  end
endmodule

bind warp_ranks warp_ranks_lemmas #(WARPS, BITS) lemmas (.*);
