// Reset moves every entry, and from then on the order is total.
module ranking_matrix_lemmas #(
    parameter N = 1,
    parameter GROUPS = 1
) (
    input logic [N*N-1:0] order_o,
    input logic [N-1:0] move_i
);
  (* heddle_cut *) wire [N-1:0] cuts = move_i;

  total_order #(N, GROUPS) order (.order_i(order_o), .members_i('1));
endmodule

bind ranking_matrix ranking_matrix_lemmas #(N, GROUPS) lemmas (.*);
