// One digit of a mixed-radix sum: adds step_i + carry_i modulo radix_i, in one cycle.
// The wrapped and unwrapped sums are formed side by side, so the path holds one adder.
module radix_accumulator #(
    parameter W = 16
) (
    input  wire         clk_i,
    input  wire         clear_i,  // the digit becomes first_i
    input  wire [W-1:0] first_i,
    input  wire [W-1:0] radix_i,  // this and step_i are steady from clear_i on
    input  wire [W-1:0] step_i,   // below radix_i
    input  wire         add_i,
    input  wire         carry_i,
    output reg  [W-1:0] value_o,
    output reg          carry_o   // the last addition wrapped
);
  reg  [W-1:0] wrap_q;  // step_i - radix_i, which is negative

  wire [W-1:0] plain;
  wire [  W:0] wrapped;
  wire         unused_carry;

  prefix_adder #(.W(W)) u_plain (
      .a_i    (value_o),
      .b_i    (step_i),
      .carry_i(carry_i),
      .sum_o  ({unused_carry, plain})
  );

  prefix_adder #(.W(W)) u_wrapped (
      .a_i    (value_o),
      .b_i    (wrap_q),
      .carry_i(carry_i),
      .sum_o  (wrapped)
  );

  always @(posedge clk_i)
    if (clear_i) begin
      wrap_q  <= step_i - radix_i;
      value_o <= first_i;
    end else if (add_i) begin
      value_o <= wrapped[W] ? wrapped[W-1:0] : plain;
      carry_o <= wrapped[W];
    end
endmodule
