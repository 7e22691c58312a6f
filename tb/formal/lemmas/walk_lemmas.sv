// For a dispatcher that delivers each grid's blocks in order: the followed block has come exactly if the
// count has passed it.
`include "lemmas.svh"

module walk_lemmas;
  localparam XW = `HEDDLE_XW, YW = `HEDDLE_YW, BW = XW + 2 * YW, K = $bits(`MODEL.waiting_q);
  `include "places.svh"

  wire [K-1:0] kernel = `CHECKS.kernel_q;
  wire [BW-1:0] block = `CHECKS.block_q;
  wire is_due = `CHECKS.is_due_q, was_delivered = `CHECKS.was_delivered_q, is_last = `MODEL.is_last;
  (* heddle_cut *) wire [BW-1:0] grid = `MODEL.its_grid, count = `MODEL.its_count, next = `MODEL.next_count;

  always_comb
    one_launch_is_followed : assert (kernel == 0 ? !is_due && !was_delivered : `ONE_HOT(kernel) && |(kernel & `MODEL.known_q));

  wire steps = proof.out.valid && is_inside(count, grid);
  `COROLLARY(11, a_count_stays_inside, !steps || is_last || is_inside(next, grid))
  `COROLLARY(11, a_count_skips_no_block,
             !steps || !is_inside(block, grid) || (is_last || block < next) == (block < count || block == count))

  for (genvar k = 0; k < K; k++) begin : g_kernel
    wire waits = `MODEL.waiting_q[k];

    always_comb begin
      if (waits) its_count_is_a_block : assert (is_inside(`MODEL.count_q[k], `MODEL.grid_q[k]));
      if (kernel[k]) its_block_is_due : assert (is_due == is_inside(block, `MODEL.grid_q[k]));
      if (kernel[k]) its_blocks_come_in_order : assert (was_delivered == (is_due && (!waits || block < `MODEL.count_q[k])));
    end
  end
endmodule
