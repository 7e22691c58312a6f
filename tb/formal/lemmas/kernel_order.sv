// Urgency is priority and then age, and so a total order.
module kernel_order_lemmas #(
    parameter K = 1
) (
    input logic [K*K-1:0] by_age, by_urgency_q,
    input logic [3*K-1:0] priorities_q
);
  wire [K-1:0] placed = kernel_order.u_age.lemmas.placed_q;

  total_order #(K) order (.order_i(by_urgency_q), .members_i(placed));

  for (genvar i = 0; i < K; i++) begin : g_row
    logic is_right;

    always_comb begin
      is_right = 1'b1;
      for (int j = 0; j < i; j++)
        is_right &= !placed[j] || by_urgency_q[(i-j-1)*K+i] == {priorities_q[3*j+:3], by_age[(i-j-1)*K+i]} > {priorities_q[3*i+:3], 1'b0};
      if (placed[i]) priority_comes_first : assert (is_right);
    end
  end
endmodule

bind kernel_order kernel_order_lemmas #(K) lemmas (.*);
