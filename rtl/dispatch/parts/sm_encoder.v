// The number of the SM in a one-hot mask, or zero for an empty one.
module sm_encoder #(
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire [    SMS-1:0] one_hot_i,
    output wire [SM_BITS-1:0] sm_o
);
  // The SMs whose number has that bit set.
  function [SMS-1:0] having(input integer place);
    integer sm;
    for (sm = 0; sm < SMS; sm = sm + 1) having[sm] = (sm >> place) % 2 == 1;
  endfunction

  genvar b;
  generate
    for (b = 0; b < SM_BITS; b = b + 1) begin : g_bit
      localparam [SMS-1:0] HAVING = having(b);
      assign sm_o[b] = |(one_hot_i & HAVING);
    end
  endgenerate
endmodule
