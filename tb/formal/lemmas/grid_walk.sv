// The walk is at the block that the harness has counted to, if each is delivered as it is taken.
`include "lemmas.svh"

module grid_walk_lemmas #(
    parameter BW = 1
) (
    input logic [BW-1:0] grid_q, block_o,
    input logic unfinished_o, last_block
);
  walk_lemmas walk ();

  always_comb begin
    it_ends_with_the_count : assert (unfinished_o == `MODEL.waiting_q[0] && (!unfinished_o || `MODEL.known_q[0]));
    if (unfinished_o) it_follows_the_count : assert (block_o == `MODEL.count_q[0] && grid_q == `MODEL.grid_q[0]);
  end

  `COROLLARY(11, both_take_the_same_step,
             !proof.out.valid || last_block == `MODEL.is_last && (last_block || grid_walk.next_block == `MODEL.next_count))
endmodule

bind grid_walk grid_walk_lemmas #(BW) lemmas (.*);
