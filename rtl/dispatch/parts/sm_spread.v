// Adds to a set the SMs that lie one, two or three times STRIDE above a member: two levels of Kogge
// and Stone's prefix network. Synthesis would fold a whole network into fewer and slower gates.
(* keep_hierarchy *)
module sm_spread #(
    parameter SMS    = 15,
    parameter STRIDE = 1
) (
    input  wire [SMS-1:0] set_i,
    output wire [SMS-1:0] set_o
);
  wire [SMS-1:0] pairs = set_i | set_i << STRIDE;

  assign set_o = pairs | pairs << 2 * STRIDE;
endmodule
