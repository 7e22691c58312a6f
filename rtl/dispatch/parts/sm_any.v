// Whether a set has any SM, for an answer that steers hundreds of gates.
//
// The set is folded in halves, where a search pairs neighbours. So synthesis cannot merge this tree
// with a search's, whose nodes each drive several gates and are half as fast.
module sm_any #(
    parameter SMS = 15
) (
    input  wire [SMS-1:0] set_i,
    output wire           any_o
);
  reg [SMS-1:0] folded;
  integer level;
  always @* begin
    folded = set_i;
    for (level = $clog2(SMS) - 1; level >= 0; level = level - 1) folded = folded | folded >> 2 ** level;
  end

  assign any_o = folded[0];
endmodule
