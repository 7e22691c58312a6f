module spread_tb;
  logic clk = 0, rst_n = 0;
  always #5 clk = !clk;
  // verilator lint_off PINMISSING
  block_dispatcher dut (.clk_i(clk), .rst_ni(rst_n));
  initial begin
    repeat (2) @(posedge clk);
    rst_n = 1;
    #100 $finish;
  end
endmodule
