// The entries that an order matrix (see age_matrix) puts behind some of entries_i in their group.
// Combinational: one AND-OR level, however the entries are ordered.
module matrix_behind #(
    parameter N      = 8,
    parameter GROUPS = 1
) (
    input  wire [N*N-1:0] order_i,
    input  wire [  N-1:0] entries_i,
    output reg  [  N-1:0] behind_o
);
  `include "matrix_peers.vh"

  // Whole rows at a time: a loop over single bits simulates six times slower.
  integer i;
  always @* begin
    behind_o = {N{1'b0}};
    for (i = 0; i < N; i = i + 1) begin
      behind_o[i] = |(order_i[i*N+:N] & peers(i) & entries_i);
      behind_o = behind_o | {N{entries_i[i]}} & peers(i) & ~order_i[i*N+:N];
    end
  end
endmodule
