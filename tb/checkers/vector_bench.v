// Applies inputs.hex to the design, and compares its outputs with outputs.hex, a line for each
// cycle. Prints PASS, or FAIL with a status other than 0.
// Run it in the folder that `--export` wrote:
//
//   $ iverilog -o bench -f files.f && vvp bench
//   $ verilator --binary --assert -Wno-fatal --top-module vector_bench -f files.f
//   $ obj_dir/Vvector_bench
module vector_bench;
  // CYCLES, IN_BITS, OUT_BITS, COMPARED (a mask of the outputs) and the task show.
  `include "vectors.vh"

  reg [IN_BITS:0] inputs[0:CYCLES-1];  // the top bit is the reset
  reg [OUT_BITS-1:0] outputs[0:CYCLES-1];

  reg tick = 1'b0, reset;
  reg [IN_BITS-1:0] in;
  wire [OUT_BITS-1:0] out;
  wire rule_broken;

  harness harness (
      .tick_i  (tick),
      .reset_i (reset),
      .in_i    (in),
      .out_o   (out),
      .failed_o(rule_broken)
  );

  // The checker judges a cycle at the edge that ends it.
  task clock;
    begin
      #1 tick = 1'b1;
      #1 tick = 1'b0;
    end
  endtask

  integer cycle;
  reg differs = 1'b0;
  initial begin
    $readmemh("inputs.hex", inputs);
    $readmemh("outputs.hex", outputs);
    for (cycle = 0; cycle < CYCLES && !differs && rule_broken !== 1'b1; cycle = cycle + 1) begin
      {reset, in} = inputs[cycle];
      clock;
      differs = !reset && (out & COMPARED) !== (outputs[cycle] & COMPARED);
      if (differs) begin
        $display("line %0d of the vectors: the outputs differ", cycle + 1);
        show(outputs[cycle], out);
      end
    end
    if (!rule_broken) clock;
    if (differs || rule_broken !== 1'b0) begin
      $display("FAIL");
      $fatal(1);
    end
    $display("PASS: %0d cycles", CYCLES);
`ifdef HEDDLE_PLAIN
    $display("This ran plain.v, which has no assertions and follows no change in rtl/.");
`endif
    $finish;
  end
endmodule
