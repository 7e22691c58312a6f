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
  localparam [GROUPS-1:0] FIRST = 1;
  localparam [N*GROUPS-1:0] GROUP_0 = {N{FIRST}};

  // The bits of a row that are used: the lower-numbered entries of its group.
  function [N-1:0] peers(input integer row);
    peers = GROUP_0[N-1:0] << row % GROUPS & ~({N{1'b1}} << row);
  endfunction

  // Whole rows at a time: a loop over single bits simulates six times slower.
  reg [N-1:0] beaten;
  integer i;
  always @* begin
    beaten = {N{1'b0}};
    for (i = 0; i < N; i = i + 1) begin
      beaten[i] = |(order_i[i*N+:N] & peers(i) & request_i);
      beaten = beaten | {N{request_i[i]}} & peers(i) & ~order_i[i*N+:N];
    end
  end

  assign grant_o = request_i & ~beaten;
endmodule
