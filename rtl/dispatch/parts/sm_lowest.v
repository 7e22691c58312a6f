// The lowest SM of a set, which is set_i & ~above_o. Combinational, and as deep as log2(SMS).
module sm_lowest #(
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire [    SMS-1:0] set_i,
    output wire [SM_BITS-1:0] sm_o,    // its number, unless the set is empty
    output wire [    SMS-1:0] above_o  // the SMs with a higher number
);
  localparam LEVELS = $clog2(SMS);

  function [SMS-1:0] above_lowest(input [SMS-1:0] set);
    integer level;
    begin
      above_lowest = set << 1;
      for (level = 0; level < LEVELS; level = level + 1)
        above_lowest = above_lowest | above_lowest << 2 ** level;
    end
  endfunction

  // A tree of choices, which is faster than encoding the mask. After level n, bit s of `any` and of
  // `digit` speak for the 2^(n+1) SMs from s; only bit 0 is wanted in the end.
  function digit_of_lowest(input [SMS-1:0] set, input integer place);
    integer level;
    reg [SMS-1:0] any, digit;
    begin
      {any, digit} = {set, {SMS{1'b0}}};
      for (level = 0; level < LEVELS; level = level + 1) begin
        digit = level == place ? ~any : any & digit | ~any & digit >> 2 ** level;
        any   = any | any >> 2 ** level;
      end
      digit_of_lowest = digit[0];
    end
  endfunction

  assign above_o = above_lowest(set_i);

  genvar b;
  generate
    for (b = 0; b < SM_BITS; b = b + 1) begin : g_bit
      assign sm_o[b] = digit_of_lowest(set_i, b);
    end
  endgenerate
endmodule
