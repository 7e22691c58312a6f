// The lowest SM of a set, which is set_i & ~above_o. Combinational, and as deep as log2(SMS).
module sm_lowest #(
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire [    SMS-1:0] set_i,
    output wire [SM_BITS-1:0] sm_o,    // its number, unless the set is empty
    output wire [    SMS-1:0] above_o  // the SMs with a higher number
);
  localparam LEVELS = $clog2(SMS), STAGES = LEVELS / 2 + LEVELS % 2;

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

  genvar s, b;
  generate
    for (s = 0; s <= STAGES; s = s + 1) begin : g_stage
      wire [SMS-1:0] above;  // the SMs that are 1 to 4^s above a member

      if (s == 0) begin : g_first
        assign above = set_i << 1;
      end else begin : g_later
        sm_spread #(.SMS(SMS), .STRIDE(4 ** (s - 1))) u_spread (.set_i(g_stage[s-1].above), .set_o(above));
      end
    end

    for (b = 0; b < SM_BITS; b = b + 1) begin : g_bit
      assign sm_o[b] = digit_of_lowest(set_i, b);
    end
  endgenerate

  assign above_o = g_stage[STAGES].above;
endmodule
