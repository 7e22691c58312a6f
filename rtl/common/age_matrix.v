// Keeps N entries in a queue, as one flip-flop for each pair. Entry i is in group i mod GROUPS, and
// only entries of one group are ordered.
//
// The matrix is laid out by diagonals, so that a simulator compares N pairs at a time. For d > 0,
// order_o[(d-1)*N + i] says that entry i is behind i - d*GROUPS; every other bit is zero. There is
// no reset: an entry has a place once it has been moved, and moving them all sorts them by number.
module age_matrix #(
    parameter N      = 8,
    parameter GROUPS = 1
) (
    // verilator lint_off UNUSEDSIGNAL
    // Waived: only the diagonals that hold pairs are read, and there may be none.
    input  wire           clk_i,
    input  wire [  N-1:0] move_i,  // these go to the back, lower numbers first
    // verilator lint_on UNUSEDSIGNAL
    output wire [N*N-1:0] order_o
);
  localparam DIAGONALS = (N - 1) / GROUPS;

  genvar d;
  generate
    for (d = 1; d <= DIAGONALS; d = d + 1) begin : g_diagonal
      localparam APART = d * GROUPS;
      reg [N-1:0] behind_q;

      always @(posedge clk_i)
        if (|move_i) behind_q <= {N{1'b1}} << APART & (move_i | behind_q & ~(move_i << APART));

      assign order_o[(d-1)*N+:N] = behind_q;
    end
  endgenerate

  assign order_o[N*N-1:DIAGONALS*N] = 0;
endmodule
