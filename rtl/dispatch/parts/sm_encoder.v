// The number of the SM in a one-hot mask, or zero for an empty one.
module sm_encoder #(
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire [    SMS-1:0] one_hot_i,
    output reg  [SM_BITS-1:0] sm_o
);
  integer sm;
  always @* begin
    sm_o = {SM_BITS{1'b0}};
    for (sm = 0; sm < SMS; sm = sm + 1) sm_o = sm_o | {SM_BITS{one_hot_i[sm]}} & sm[SM_BITS-1:0];
  end
endmodule
