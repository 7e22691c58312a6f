// Every SM's free resources, when the blocks are of kernels with unlike needs.
//
// A pick is of the head, and a cycle's finished blocks are all of one kernel, so the needs are looked
// up once, and an SM has one adder. Both show in fits_o and places_o two cycles later. No block is
// picked in the cycle of a start.
module sm_ledger #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter KW           = 4,                     // bits of a kernel's id
    parameter NW           = 47,                    // of the amounts of sm_needs.vh
    parameter CW           = $clog2(SM_BLOCKS + 1)  // of a count of blocks
) (
    input  wire              clk_i,
    input  wire              rst_ni,
    input  wire              launch_i,
    input  wire [    KW-1:0] launch_kernel_i,
    // verilator lint_off UNUSEDSIGNAL
    // Waived: a block fits an SM, so its needs are no wider than the capacities.
    input  wire [       6:0] need_warps_i,
    input  wire [      23:0] need_registers_i,
    input  wire [      23:0] need_shared_i,
    // verilator lint_on UNUSEDSIGNAL
    input  wire [       4:0] need_barriers_i,
    input  wire              start_i,       // the head changes,
    input  wire              from_queue_i,  // to next_head_i, or else to the kernel being launched
    input  wire [    KW-1:0] next_head_i,
    input  wire [   SMS-1:0] pick_i,
    input  wire [   SMS-1:0] done_i,
    input  wire [    KW-1:0] done_kernel_i,
    output wire [    NW-1:0] next_need_o,   // with start_i: the needs of the new head
    output reg  [    NW-1:0] need_o,        // those of the head
    input  wire              ask_i,
    input  wire [    NW-1:0] wanted_i,
    output wire [   SMS-1:0] fits_o,        // the SMs that have wanted_i free; none without ask_i
    output reg  [   SMS-1:0] picked_o,      // the pick of the last cycle, which fits_o overlooks
    output wire [SMS*CW-1:0] places_o       // how many more blocks each could hold, if small enough
);
  `include "sm_needs.vh"
  localparam [BLOCKS_W-1:0] ONE_BLOCK = 1;
  localparam [NW-1:0] NOTHING = 0;

  reg [BLOCKS_AT-1:0] needs_q[0:2**KW-1];
  wire [BLOCKS_AT-1:0] launched = {
    {BARRIERS_W - 5{1'b0}},
    need_barriers_i,
    need_warps_i[WARPS_W-1:0],
    need_registers_i[REGISTERS_W-1:0],
    need_shared_i[SHARED_W-1:0]
  };

  always @(posedge clk_i) if (launch_i) needs_q[launch_kernel_i] <= launched;

  assign next_need_o = {ONE_BLOCK, from_queue_i ? needs_q[next_head_i] : launched};

  reg  [SMS-1:0] done_q;
  reg  [ NW-1:0] taken_q, returned_q, traded_q;
  wire [ NW-1:0] returned = {ONE_BLOCK, needs_q[done_kernel_i]};

  always @(posedge clk_i) begin
    if (start_i) need_o <= next_need_o;
    if (start_i) taken_q <= `HEDDLE_EACH_NEED(NOTHING, -, next_need_o);
    if (|done_i) {returned_q, traded_q} <= {returned, `HEDDLE_EACH_NEED(returned, -, need_o)};
    {picked_o, done_q} <= rst_ni ? {pick_i, done_i} : {2 * SMS{1'b0}};
  end

  genvar s;
  generate
    for (s = 0; s < SMS; s = s + 1) begin : g_sm
      wire [BLOCKS_AT-1:0] unused_free;

      sm_account #(
          .SM_BLOCKS   (SM_BLOCKS),
          .SM_WARPS    (SM_WARPS),
          .SM_REGISTERS(SM_REGISTERS),
          .SM_SHARED   (SM_SHARED),
          .NW          (NW)
      ) u_account (
          .clk_i     (clk_i),
          .rst_ni    (rst_ni),
          .picked_i  (picked_o[s]),
          .done_i    (done_q[s]),
          .taken_i   (taken_q),
          .returned_i(returned_q),
          .traded_i  (traded_q),
          .ask_i     (ask_i),
          .wanted_i  (wanted_i),
          .fits_o    (fits_o[s]),
          .free_o    ({places_o[s*CW+:CW], unused_free})
      );
    end
  endgenerate

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(no_pick_at_a_start, !(start_i && |pick_i))
endmodule
