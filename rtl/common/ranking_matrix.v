// An order matrix (see age_matrix) that follows a key of each entry, greatest first, one cycle
// behind it. That keeps the comparators out of the pick. There is no reset: an entry has a place
// once it has been moved.
module ranking_matrix #(
    parameter N      = 8,
    parameter GROUPS = 1,
    parameter BITS   = 3
) (
    input  wire              clk_i,
    input  wire [BITS*N-1:0] keys_i,   // in planes
    input  wire [   N*N-1:0] ties_i,   // the order among equal keys
    input  wire [     N-1:0] keep_i,   // these have a key to themselves, and keep their order
    input  wire [     N-1:0] move_i,   // these go to the back at once, lower numbers first
    output reg  [   N*N-1:0] order_o
);
  `include "matrix_peers.vh"

  function [N-1:0] ahead_of(input integer row);
    integer p;
    begin
      ahead_of = keep_i[row] ? order_o[row*N+:N] : ties_i[row*N+:N];
      for (p = 0; p < BITS; p = p + 1)
        ahead_of = keys_i[p*N+row] ? ahead_of & keys_i[p*N+:N] : ahead_of | keys_i[p*N+:N];
    end
  endfunction

  integer i;
  always @(posedge clk_i)
    for (i = 0; i < N; i = i + 1)
      order_o[i*N+:N] <= peers(i) & ({N{move_i[i]}} | ahead_of(i) & ~move_i);
endmodule
