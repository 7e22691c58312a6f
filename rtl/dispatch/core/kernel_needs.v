// What one block of each kernel needs (see sm_needs.vh), and from that what a pick of the head, a
// finished block, or both at once add to an SM's account in the cycle after them.
// Synthesis keeps it apart, or it would save gates by letting its chains ripple.
(* keep_hierarchy *)
module kernel_needs #(
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter KW           = 4,
    parameter NW           = 47
) (
    input  wire          clk_i,
    input  wire          launch_i,
    input  wire [KW-1:0] launch_kernel_i,
    // verilator lint_off UNUSEDSIGNAL
    // Waived: a block fits an SM, so its needs are no wider than the capacities.
    input  wire [   6:0] need_warps_i,
    input  wire [  23:0] need_registers_i,
    input  wire [  23:0] need_shared_i,
    // verilator lint_on UNUSEDSIGNAL
    input  wire [   4:0] need_barriers_i,
    input  wire          start_i,       // this and the next two are sm_ledger's
    input  wire          from_queue_i,
    input  wire [KW-1:0] next_head_i,
    input  wire          done_i,        // on any SM
    input  wire [KW-1:0] done_kernel_i,
    output wire [NW-1:0] next_need_o,
    output reg  [NW-1:0] need_o,
    output reg  [NW-1:0] taken_o,       // these three are sm_account's
    output reg  [NW-1:0] returned_o,
    output reg  [NW-1:0] traded_o
);
  `include "sm_needs.vh"
  localparam [BLOCKS_W-1:0] ONE_BLOCK = 1;
  localparam [NW-1:0] NOTHING = 0, ONE = 1;
  localparam [NW-1:0] LOWEST = ONE << BLOCKS_AT | ONE << BARRIERS_AT | ONE << WARPS_AT | ONE << REGISTERS_AT;

  // The five differences, with carries as in prefix_adder, since the table has taken half the cycle.
  function [NW-1:0] minus(input [NW-1:0] a, input [NW-1:0] b);
    integer distance;
    reg [NW-1:0] borrows, passes;
    begin
      {borrows, passes} = {(~a & b) << 1 & ~LOWEST, (~a | b) << 1 & ~LOWEST};
      for (distance = 1; distance < 24; distance = 2 * distance) begin
        borrows = borrows | passes & borrows << distance;
        passes  = passes & passes << distance;
      end
      minus = a ^ b ^ borrows;
    end
  endfunction

  reg [BLOCKS_AT-1:0] needs_q[0:2**KW-1];
  wire [BLOCKS_AT-1:0] launched = {
    {BARRIERS_W - 5{1'b0}},
    need_barriers_i,
    need_warps_i[WARPS_W-1:0],
    need_registers_i[REGISTERS_W-1:0],
    need_shared_i[SHARED_W-1:0]
  };
  wire [NW-1:0] finished = {ONE_BLOCK, needs_q[done_kernel_i]};

  assign next_need_o = {ONE_BLOCK, from_queue_i ? needs_q[next_head_i] : launched};

  always @(posedge clk_i) begin
    if (launch_i) needs_q[launch_kernel_i] <= launched;
    if (start_i) {need_o, taken_o} <= {next_need_o, minus(NOTHING, next_need_o)};
    if (done_i) {returned_o, traded_o} <= {finished, minus(finished, need_o)};
  end
endmodule
