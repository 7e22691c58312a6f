// Keeps N entries in a queue, as one flip-flop for each pair. Entry i is in group i mod GROUPS, and
// only entries of one group are ordered.
//
// For j < i, order_o[i*N + j] says that j is ahead of i; every other bit is zero. There is no
// reset: an entry has a place once it has been moved, and moving them all sorts them by number.
module age_matrix #(
    parameter N      = 8,
    parameter GROUPS = 1
) (
    input  wire           clk_i,
    input  wire [  N-1:0] move_i,  // these go to the back, lower numbers first
    output reg  [N*N-1:0] order_o
);
  `include "matrix_peers.vh"

  integer i;
  always @(posedge clk_i)
    if (|move_i)
      for (i = 0; i < N; i = i + 1)
        order_o[i*N+:N] <= peers(i) & ({N{move_i[i]}} | order_o[i*N+:N] & ~move_i);
endmodule
