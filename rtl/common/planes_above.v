// The entries of plane_registers whose number is above value_i; none without enable_i.
// Combinational.
module planes_above #(
    parameter N    = 8,
    parameter BITS = 3
) (
    input  wire              enable_i,
    input  wire [BITS*N-1:0] planes_i,
    input  wire [  BITS-1:0] value_i,
    output reg  [     N-1:0] entries_o
);
  function [N-1:0] greater(input [BITS*N-1:0] planes, input [BITS-1:0] value);
    integer p;
    begin
      greater = {N{1'b0}};
      for (p = 0; p < BITS; p = p + 1)
        greater = value[p] ? greater & planes[p*N+:N] : greater | planes[p*N+:N];
    end
  endfunction

  always @*
    if (enable_i) entries_o = greater(planes_i, value_i);
    else entries_o = {N{1'b0}};
endmodule
