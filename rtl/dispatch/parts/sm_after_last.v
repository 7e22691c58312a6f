// The SMs above the highest one that finished a block, in the last cycle in which any did.
// Synthesis keeps it apart, or it would save gates by letting its chains ripple.
(* keep_hierarchy *)
module sm_after_last #(
    parameter SMS = 15
) (
    input  wire           clk_i,
    input  wire           rst_ni,
    input  wire [SMS-1:0] done_i,
    output reg  [SMS-1:0] above_o  // none after reset
);
  function [SMS-1:0] above_highest(input [SMS-1:0] set);
    integer distance;
    begin
      above_highest = ~set;
      for (distance = 1; distance < SMS; distance = 2 * distance)
        above_highest = above_highest & ~(~above_highest >> distance);
    end
  endfunction

  always @(posedge clk_i)
    if (!rst_ni) above_o <= {SMS{1'b0}};
    else if (|done_i) above_o <= above_highest(done_i);
endmodule
