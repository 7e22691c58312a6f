// a_i + b_i + carry_i, with Kogge and Stone's carries: half as deep as those that synthesis gives `+`.
// Synthesis keeps it apart, or it would save gates by letting its chains ripple.
(* keep_hierarchy *)
module prefix_adder #(
    parameter W = 16
) (
    input  wire [W-1:0] a_i,
    input  wire [W-1:0] b_i,
    input  wire         carry_i,
    output wire [  W:0] sum_o
);
  function [W:0] carries(input [W:0] generated, propagated);
    integer distance;
    reg [W:0] passes;
    begin
      {carries, passes} = {generated, propagated};
      for (distance = 1; distance <= W; distance = 2 * distance) begin
        carries = carries | passes & carries << distance;
        passes  = passes & passes << distance;
      end
    end
  endfunction

  assign sum_o = {1'b0, a_i ^ b_i} ^ carries({a_i & b_i, carry_i}, {a_i | b_i, 1'b0});
endmodule
