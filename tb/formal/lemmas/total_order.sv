// Asserts that an order matrix (see age_matrix) has no cycle of three members.
module total_order #(
    parameter N = 1,
    parameter GROUPS = 1
) (
    input logic [N*N-1:0] order_i,
    input logic [  N-1:0] members_i
);
  logic is_total;
  always_comb begin
    is_total = 1'b1;
    for (int a = 0; a < N; a++)
      for (int b = a % GROUPS; b < a; b += GROUPS)
        is_total &= ~|({N{members_i[a] & members_i[b]}} & members_i & peers(b) &
            (order_i[a*N+b] ? order_i[b*N+:N] & ~order_i[a*N+:N] : ~order_i[b*N+:N] & order_i[a*N+:N]));
  end

  // The lower-numbered entries of a row's group.
  function automatic logic [N-1:0] peers(int row);
    peers = '0;
    for (int c = row % GROUPS; c < row; c += GROUPS) peers[c] = 1'b1;
  endfunction

  always_comb has_no_cycle : assert (is_total);
endmodule
