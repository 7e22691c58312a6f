// The number of the SM in a one-hot mask, or zero for an empty one.
module sm_encoder #(
    parameter SMS = 15
) (
    input  wire [SMS-1:0] one_hot_i,
    output reg  [    6:0] sm_o
);
  integer sm;
  always @* begin
    sm_o = 7'd0;
    for (sm = 0; sm < SMS; sm = sm + 1) sm_o = sm_o | {7{one_hot_i[sm]}} & sm[6:0];
  end
endmodule
