// The number of one entry of plane_registers, or 0 for no entry. Combinational.
module planes_read #(
    parameter N    = 8,
    parameter BITS = 3
) (
    input  wire [BITS*N-1:0] planes_i,
    input  wire [     N-1:0] entry_i,   // one-hot, or zero
    output reg  [  BITS-1:0] value_o
);
  integer p;
  always @* for (p = 0; p < BITS; p = p + 1) value_o[p] = |(planes_i[p*N+:N] & entry_i);
endmodule
