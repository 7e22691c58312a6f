// A number of BITS bits for each of N entries, stored as BITS masks: plane p holds bit p of every
// number. The gates are those of N separate registers, but a simulator works on all at once.
// planes_read, planes_equal and planes_above look at such planes.
//
// Nothing changes without enable_i. With it, clearing overrides writing, and writing overrides
// decrementing. There is no reset: a number is defined once it has been written or cleared.
module plane_registers #(
    parameter N    = 8,
    parameter BITS = 3
) (
    input  wire              clk_i,
    input  wire              enable_i,
    input  wire [     N-1:0] decrement_i,  // these fall by 1, wrapping around
    input  wire [     N-1:0] write_i,      // these become value_i
    input  wire [  BITS-1:0] value_i,
    input  wire [     N-1:0] clear_i,      // these become 0
    output reg  [BITS*N-1:0] planes_o
);
  function [BITS*N-1:0] updated(input [BITS*N-1:0] planes);
    integer p;
    reg [N-1:0] borrow;
    begin
      borrow = decrement_i;
      for (p = 0; p < BITS; p = p + 1) begin
        updated[p*N+:N] =
            ((planes[p*N+:N] ^ borrow) & ~write_i | {N{value_i[p]}} & write_i) & ~clear_i;
        borrow = borrow & ~planes[p*N+:N];
      end
    end
  endfunction

  always @(posedge clk_i) if (enable_i) planes_o <= updated(planes_o);
endmodule
