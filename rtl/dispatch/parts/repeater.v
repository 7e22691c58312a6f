// A buffer on each bit, for a signal that goes to many copies of a module that keeps its hierarchy.
// Synthesis maps such a module once and alone, and would take all the copies for a single load.
(* keep_hierarchy, heddle_repeater *)
module repeater #(
    parameter W = 1
) (
    input  wire [W-1:0] bits_i,
    output wire [W-1:0] bits_o
);
  assign bits_o = bits_i;
endmodule
