// The entries that have been moved are in a total order.
module age_matrix_lemmas #(
    parameter N = 1,
    parameter GROUPS = 1
) (
    input logic clk_i,
    input logic [N-1:0] move_i,
    input logic [N*N-1:0] order_o
);
  logic [N-1:0] placed_q = '0;
  always_ff @(posedge clk_i) placed_q <= placed_q | move_i;

  (* heddle_cut *) wire [N-1:0] cuts = move_i;

  total_order #(N, GROUPS) order (.order_i(order_o), .members_i(placed_q));

  // Guesses at which those are.
  always_comb all_are_placed : assert (&placed_q);
`ifdef PORT_IS_warp
  always_comb live_warps_are_placed : assert ((N'(`MODEL.live_q) & ~placed_q) == 0);
`else
  always_comb kernels_are_placed : assert ((N'(`MODEL.known_q) & ~placed_q) == 0);
`endif
endmodule

bind age_matrix age_matrix_lemmas #(N, GROUPS) lemmas (.*);
