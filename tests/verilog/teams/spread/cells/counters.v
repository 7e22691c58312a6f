module index_of #(parameter N = 2, W = 1) (input wire [N-1:0] onehot_i, output reg [W-1:0] index_o);
  integer i;
  always @* begin
    index_o = 0;
    for (i = 0; i < N; i = i + 1) if (onehot_i[i]) index_o = index_o | i[W-1:0];
  end
endmodule

module never_used (input wire a, output wire y);
  assign y = !a;
endmodule
