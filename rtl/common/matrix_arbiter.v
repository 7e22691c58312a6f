// Grants, in each group, the request that is first in an order matrix (see age_matrix).
// Combinational: one AND-OR level, however the entries are ordered.
module matrix_arbiter #(
    parameter N      = 8,
    parameter GROUPS = 1
) (
    input  wire [N*N-1:0] order_i,
    input  wire [  N-1:0] request_i,
    output wire [  N-1:0] grant_o     // one in each group that has a request
);
  wire [N-1:0] beaten;

  matrix_behind #(.N(N), .GROUPS(GROUPS)) losers (
      .order_i  (order_i),
      .entries_i(request_i),
      .behind_o (beaten)
  );

  assign grant_o = request_i & ~beaten;
endmodule
