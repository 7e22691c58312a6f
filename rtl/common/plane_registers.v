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
    output wire [BITS*N-1:0] planes_o
);
  // A plane is a variable of its own, so that a simulator keeps it in one machine word.
  genvar p;
  generate
    for (p = 0; p < BITS; p = p + 1) begin : g_plane
      reg  [N-1:0] plane_q;
      wire [N-1:0] borrow;

      if (p == 0) begin : g_lowest
        assign borrow = decrement_i;
      end else begin : g_upper
        assign borrow = g_plane[p-1].borrow & ~g_plane[p-1].plane_q;
      end

      always @(posedge clk_i)
        if (enable_i)
          plane_q <= ((plane_q ^ borrow) & ~write_i | {N{value_i[p]}} & write_i) & ~clear_i;

      assign planes_o[p*N+:N] = plane_q;
    end
  endgenerate
endmodule
