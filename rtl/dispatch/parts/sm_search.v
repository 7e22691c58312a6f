// The lowest SM of a set that is also ahead_i, or else its lowest of all. Combinational.
// Both searches run side by side, and the test for wrapping around only selects one.
module sm_search #(
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire [    SMS-1:0] set_i,
    input  wire [    SMS-1:0] ahead_i,
    input  wire               enable_i,  // without it, first_o is zero
    output wire [    SMS-1:0] first_o,  // one-hot, or zero for an empty set
    output wire [SM_BITS-1:0] sm_o,     // its number, unless the set is empty
    output wire [    SMS-1:0] above_o   // the SMs with a higher number
);
  wire [SMS-1:0] ahead = set_i & ahead_i;
  wire [SMS-1:0] above_ahead, above_all;
  wire [SM_BITS-1:0] sm_ahead, sm_all;
  wire any_ahead;

  sm_any #(.SMS(SMS)) u_any_ahead (.set_i(ahead), .any_o(any_ahead));
  sm_lowest #(.SMS(SMS)) u_ahead (.set_i(ahead), .sm_o(sm_ahead), .above_o(above_ahead));
  sm_lowest #(.SMS(SMS)) u_all (.set_i(set_i), .sm_o(sm_all), .above_o(above_all));

  wire [SMS-1:0] enabled = enable_i ? set_i : {SMS{1'b0}};

  assign first_o = enabled & ahead_i & ~above_ahead | enabled & {SMS{!any_ahead}} & ~above_all;
  assign {sm_o, above_o} = any_ahead ? {sm_ahead, above_ahead} : {sm_all, above_all};
endmodule
