// An order matrix (see age_matrix) that follows a key of each entry, greatest first, one cycle
// behind it. That keeps the comparators out of the pick. There is no reset: an entry has a place
// once it has been moved.
module ranking_matrix #(
    parameter N      = 8,
    parameter GROUPS = 1,
    parameter BITS   = 3
) (
    // verilator lint_off UNUSEDSIGNAL
    // Waived: only the diagonals that hold pairs are read, and there may be none.
    input  wire              clk_i,
    input  wire [BITS*N-1:0] keys_i,   // in planes
    input  wire [   N*N-1:0] ties_i,   // the order among equal keys
    input  wire [     N-1:0] keep_i,   // these have a key to themselves, and keep their order
    input  wire [     N-1:0] move_i,   // these go to the back at once, lower numbers first
    // verilator lint_on UNUSEDSIGNAL
    output wire [   N*N-1:0] order_o
);
  localparam DIAGONALS = (N - 1) / GROUPS;

  // The entries that rank behind the one `apart` below them, given those that are behind it now.
  function [N-1:0] outranked(input integer apart, input [N-1:0] behind, input [N-1:0] ties);
    integer p;
    reg [N-1:0] other;
    begin
      outranked = keep_i & behind | ~keep_i & ties;
      for (p = 0; p < BITS; p = p + 1) begin
        other     = keys_i[p*N+:N] << apart;
        outranked = outranked & other | ~keys_i[p*N+:N] & (outranked | other);
      end
    end
  endfunction

  genvar d;
  generate
    for (d = 1; d <= DIAGONALS; d = d + 1) begin : g_diagonal
      localparam APART = d * GROUPS;
      reg [N-1:0] behind_q;

      always @(posedge clk_i)
        behind_q <= {N{1'b1}} << APART &
                    (move_i | outranked(APART, behind_q, ties_i[(d-1)*N+:N]) & ~(move_i << APART));

      assign order_o[(d-1)*N+:N] = behind_q;
    end
  endgenerate

  assign order_o[N*N-1:DIAGONALS*N] = 0;
endmodule
