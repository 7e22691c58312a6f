// The walk, and each place that it keeps, is at the block that the harness has counted to.
`include "lemmas.svh"

module kernel_walk_lemmas #(
    parameter BW = 1,
    parameter KW = 1
) (
    input logic clk_i, rst_ni, start_i, resume_i, take_i, unfinished_o, last_block,
    input logic [KW-1:0] head_i, next_head_i,
    input logic [BW-1:0] grid_q, block_o, next_block
);
  localparam K = 2 ** KW;

  walk_lemmas walk ();

  (* heddle_cut *) wire [BW:0] cuts = {last_block, next_block};

  logic [K-1:0] displaced_q;  // as the queue's
  always_ff @(posedge clk_i)
    if (!rst_ni) displaced_q <= '0;
    else if (start_i) displaced_q <= (displaced_q | K'(unfinished_o) << head_i) & ~(K'(resume_i) << next_head_i);

  always_comb the_last_to_start_is_not_displaced : assert (displaced_q == 0 || !displaced_q[head_i]);

  for (genvar k = 0; k < K; k++) begin : g_kernel
    always_comb begin
      if (unfinished_o && head_i == k) it_follows_the_count : assert (block_o == `MODEL.count_q[k] && grid_q == `MODEL.grid_q[k]);
      if (displaced_q[k]) its_place_is_kept : assert (kernel_walk.places_q[k] == `MODEL.count_q[k]);
    end
  end

  `COROLLARY(12, both_are_at_one_block, !take_i || block_o == `MODEL.its_count && grid_q == `MODEL.its_grid)
  `COROLLARY(13, the_block_is_inside, !take_i || walk.steps)
  `COROLLARY(14, both_take_the_same_step,
             !take_i || last_block == `MODEL.is_last && (last_block || next_block == `MODEL.next_count))
endmodule

bind kernel_walk kernel_walk_lemmas #(BW, KW) lemmas (.*);
