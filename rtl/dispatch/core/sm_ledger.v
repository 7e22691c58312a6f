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
    input  wire [       6:0] need_warps_i,
    input  wire [      23:0] need_registers_i,
    input  wire [      23:0] need_shared_i,
    input  wire [       4:0] need_barriers_i,
    input  wire              start_i,       // the head changes,
    input  wire              from_queue_i,  // to next_head_i, or else to the kernel being launched
    input  wire [    KW-1:0] next_head_i,
    input  wire [   SMS-1:0] pick_i,
    input  wire [   SMS-1:0] done_i,
    input  wire [    KW-1:0] done_kernel_i,
    output wire [    NW-1:0] next_need_o,   // with start_i: the needs of the new head
    output wire [    NW-1:0] need_o,        // those of the head
    input  wire              ask_i,
    input  wire [    NW-1:0] wanted_i,
    output wire [   SMS-1:0] fits_o,        // the SMs that have wanted_i free; none without ask_i
    output reg  [   SMS-1:0] picked_o,      // the pick of the last cycle, which fits_o overlooks
    output wire [SMS*CW-1:0] places_o       // how many more blocks each could hold, if small enough
);
  localparam GROUP = 6;  // accounts that one buffer drives

  reg [SMS-1:0] done_q;
  wire [SMS-1:0] fits;
  wire [NW-1:0] taken, returned, traded;

  assign fits_o = ask_i ? fits : {SMS{1'b0}};

  always @(posedge clk_i)
    if (!rst_ni) {picked_o, done_q} <= 0;
    else {picked_o, done_q} <= {pick_i, done_i};

  kernel_needs #(
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED),
      .KW          (KW),
      .NW          (NW)
  ) u_needs (
      .clk_i           (clk_i),
      .launch_i        (launch_i),
      .launch_kernel_i (launch_kernel_i),
      .need_warps_i    (need_warps_i),
      .need_registers_i(need_registers_i),
      .need_shared_i   (need_shared_i),
      .need_barriers_i (need_barriers_i),
      .start_i         (start_i),
      .from_queue_i    (from_queue_i),
      .next_head_i     (next_head_i),
      .done_i          (|done_i),
      .done_kernel_i   (done_kernel_i),
      .next_need_o     (next_need_o),
      .need_o          (need_o),
      .taken_o         (taken),
      .returned_o      (returned),
      .traded_o        (traded)
  );

  genvar g, s;
  generate
    for (g = 0; g * GROUP < SMS; g = g + 1) begin : g_group
      wire [NW-1:0] its_taken, its_returned, its_traded, its_wanted;
      wire its_rst_n;

      repeater #(.W(NW)) u_taken (.bits_i(taken), .bits_o(its_taken));
      repeater #(.W(NW)) u_returned (.bits_i(returned), .bits_o(its_returned));
      repeater #(.W(NW)) u_traded (.bits_i(traded), .bits_o(its_traded));
      repeater #(.W(NW)) u_wanted (.bits_i(wanted_i), .bits_o(its_wanted));
      repeater u_reset (.bits_i(rst_ni), .bits_o(its_rst_n));
    end

    for (s = 0; s < SMS; s = s + 1) begin : g_sm
      wire [NW-CW-1:0] unused_free;

      sm_account #(
          .SM_BLOCKS   (SM_BLOCKS),
          .SM_WARPS    (SM_WARPS),
          .SM_REGISTERS(SM_REGISTERS),
          .SM_SHARED   (SM_SHARED),
          .NW          (NW)
      ) u_account (
          .clk_i     (clk_i),
          .rst_ni    (g_group[s/GROUP].its_rst_n),
          .picked_i  (picked_o[s]),
          .done_i    (done_q[s]),
          .taken_i   (g_group[s/GROUP].its_taken),
          .returned_i(g_group[s/GROUP].its_returned),
          .traded_i  (g_group[s/GROUP].its_traded),
          .ask_i     (ask_i),
          .wanted_i  (g_group[s/GROUP].its_wanted),
          .fits_o    (fits[s]),
          .free_o    ({places_o[s*CW+:CW], unused_free})
      );
    end
  endgenerate

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(no_pick_at_a_start, !(start_i && |pick_i))
endmodule
