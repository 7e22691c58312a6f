// Each kind of Yosys's cells, on inputs of the port. circuit_test.c computes the same in C.
module operators (
    input logic [7:0] a, b,
    output logic [23:0][15:0] y
);
  wire signed [7:0] sa = a, sb = b;
  wire [47:0] wide = {8'h5a, a, 8'hc3, b, a ^ b, 8'h0f};
  logic [5:0][7:0] written;

  always_comb begin
    written = wide;
    written[b[1:0]+3'd1] = ~a;
  end

  assign y[0] = a + b, y[1] = sa - sb, y[2] = sa * sb, y[3] = -sa;
  assign y[4] = a / (b | 8'd1), y[5] = a % (b | 8'd1), y[6] = sa / (sb | 8'sd1), y[7] = sa % (sb | 8'sd1);
  assign y[8] = a << b[4:0], y[9] = a >> b[3:0], y[10] = sa >>> b[4:0], y[11] = sa >> b[3:0];
  assign y[12] = {a < b, a <= b, a > b, a >= b, sa < sb, sa <= sb, sa > sb, sa >= sb, a == b, a != b};
  assign y[13] = {&a, |a, ^a, ~^a, !a, a && b, a || b};
  assign y[14] = a & b | ~sa ^ sb, y[15] = a ~^ b;
  assign y[16] = wide[b[4:0]+:16], y[17] = wide[6'(b[4:0])+6'd15-:16], y[18] = wide[b[4:0]];
  assign y[19] = written[1+:2], y[20] = written[3+:2], y[21] = 16'd3 ** b[2:0], y[22] = 16'($countones(a));

  always_comb
    unique case (b[1:0])
      0: y[23] = a;
      2: y[23] = 16'hbeef;
      default: y[23] = sa;
    endcase
endmodule
