// The lowest SM of a set that is also ahead_i, or else its lowest of all. Combinational.
module sm_search #(
    parameter SMS = 15
) (
    input  wire [SMS-1:0] set_i,
    input  wire [SMS-1:0] ahead_i,
    output wire [SMS-1:0] first_o,  // one-hot, or zero for an empty set
    output wire [SMS-1:0] above_o   // the SMs with a higher number
);
  // The SMs above the lowest member. A doubling shift keeps it shallow.
  function [SMS-1:0] above_lowest(input [SMS-1:0] set);
    integer distance;
    begin
      above_lowest = set << 1;
      for (distance = 1; distance < SMS; distance = 2 * distance)
        above_lowest = above_lowest | above_lowest << distance;
    end
  endfunction

  // Both searches run side by side, and the test for wrapping around only selects one.
  wire [SMS-1:0] ahead = set_i & ahead_i;
  wire [SMS-1:0] past_ahead = above_lowest(ahead), past_any = above_lowest(set_i);

  assign first_o = |ahead ? ahead & ~past_ahead : set_i & ~past_any;
  assign above_o = |ahead ? past_ahead : past_any;
endmodule
