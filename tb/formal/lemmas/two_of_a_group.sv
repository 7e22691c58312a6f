// Two entries of one group, chosen freely in reset, as masks; or none.
module two_of_a_group #(
    parameter N = 1,
    parameter GROUPS = 1
) (
    input logic clk_i, rst_ni,
    output logic [N-1:0] a_o, b_o, group_o
);
  logic [5:0] a_q, b_q;
  always_ff @(posedge clk_i) if (!rst_ni) {a_q, b_q} <= {6'(proof.followed_block_i[0]), 6'(proof.followed_block_i[1])};

  always_comb
    for (int i = 0; i < N; i++) begin
      group_o[i] = b_q % 6'(GROUPS) == 6'(i % GROUPS);
      b_o[i] = b_q == 6'(i);
      a_o[i] = a_q == 6'(i) && group_o[i] && !b_o[i];
    end
endmodule
