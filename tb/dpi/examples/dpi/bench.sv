// A testbench with Heddle's scoreboard beside a scheduler: a warp scheduler, or with DISPATCHER defined
// a dispatcher. One of your own keeps the scoreboard, and replaces the stimulus. run.sh runs this one.
module bench;
  import heddle_pkg::*;

  logic clk_i = 1'b0, rst_ni = 1'b0;
  initial forever #5 clk_i = !clk_i;

`ifdef DISPATCHER
  localparam int SMS = 3, SM_BLOCKS = 4;
  `define SIGNALS "heddle_block_signals.svh"
`else
  localparam int WARPS = 12, BLOCKS = 3, SLOTS = 2;
  `define SIGNALS "heddle_warp_signals.svh"
`endif

  // A variable for each signal of the port.
  `define HEDDLE_SIGNAL(range, name) logic range name;
  `include `SIGNALS

`ifdef DISPATCHER
  `define SIZES .SMS(SMS), .SM_BLOCKS(SM_BLOCKS), .SM_WARPS(48), .SM_REGISTERS(32768), .SM_SHARED(49152)
  `TOP #(`SIZES) dut (.*);
  heddle_block_scoreboard #(`SIZES) scoreboard (.*);
`else
  `define SIZES .WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)
  `TOP #(`SIZES) dut (.*);
  heddle_warp_scoreboard #(`SIZES) scoreboard (.*);
`endif

  // Heddle's random stimulus, which keeps the port's promises.
  `define HEDDLE_INPUT(range, name) \
    name = '0; \
    for (int word = ($bits(name) - 1) / 64; word >= 0; word--) \
      name = $bits(name)'({name, heddle_get(scoreboard.check, `"name`", word)});

  initial begin
    repeat (20000) begin
      @(negedge clk_i);
      rst_ni = heddle_draw(scoreboard.check, 1) == 0;
      `include `SIGNALS
    end
    @(negedge clk_i);
    if (scoreboard.failed || heddle_decisions(scoreboard.check) == 0) $fatal(1, "FAIL");
    $display("PASS: %0d decisions agreed in %0d cycles", heddle_decisions(scoreboard.check),
             heddle_cycles(scoreboard.check));
    $finish;
  end
endmodule
