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
  integer d;
  always @* begin
    behind_o = {N{1'b0}};
    for (d = 1; d * GROUPS < N; d = d + 1)
      behind_o = behind_o | (order_i[(d-1)*N+:N] & entries_i << d * GROUPS |
                             (entries_i & ~order_i[(d-1)*N+:N]) >> d * GROUPS);
  end
endmodule
