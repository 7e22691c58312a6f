// Tracks which SMs have room for another block. A pick takes room, and done_i gives it back, from
// the next cycle.
//
// All blocks of a kernel are alike, so an SM needs only a count of its blocks, and one limit serves
// them all. The limit is a quotient, found by one addition at each pick: after n picks it has
// reached n + 1 or its final value, and no SM holds more than n, so it never holds a block back.
//
// With several kernels the counts go on, but room is what a ledger says.
module sm_occupancy #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter LATE         = 0,                     // counts a pick a cycle late, for a faster clock
    parameter CW           = $clog2(SM_BLOCKS + 1)  // bits of a count of blocks
) (
    input  wire              clk_i,
    input  wire              rst_ni,
    input  wire              launch_i,
    input  wire [       6:0] need_warps_i,
    input  wire [      23:0] need_registers_i,
    input  wire [      23:0] need_shared_i,
    input  wire [       4:0] need_barriers_i,
    input  wire              shared_i,   // the next cycle's room is fits_i, less the pick
    input  wire [   SMS-1:0] fits_i,     // none without shared_i
    input  wire              picking_i,  // |pick_i, which the policy knows earlier
    input  wire [   SMS-1:0] pick_i,     // one-hot: the SM that takes a block
    input  wire [   SMS-1:0] picked_i,   // with LATE: pick_i of the last cycle
    input  wire [   SMS-1:0] done_i,
    output reg  [   SMS-1:0] room_o,
    output wire [   SMS-1:0] next_room_o,  // in the next cycle, of those that are not picked
    output wire [SMS*CW-1:0] blocks_o,   // on each SM, or picked for it
    output wire              empty_o     // no SM holds a block
);
  localparam SM_BARRIERS = SM_BLOCKS < 8 ? 16 : 2 * SM_BLOCKS;
  localparam [SMS-1:0] NONE = 0;

  reg [CW-1:0] last_q;  // the limit, less one
  wire [3:0] fits;
  wire can_grow = last_q != SM_BLOCKS[CW-1:0] - 1'b1 && &fits;
  wire grow;

  generate
    if (LATE) begin : g_late
      reg due_q;  // a step after the launch makes up for the lateness of the others
      assign grow = due_q && can_grow;
      always @(posedge clk_i) due_q <= rst_ni && (launch_i || picking_i);
    end else begin : g_prompt
      assign grow = picking_i && can_grow;
    end
  endgenerate

  always @(posedge clk_i)
    if (launch_i) last_q <= 0;
    else if (grow) last_q <= last_q + 1'b1;

  // verilator lint_off UNUSEDSIGNAL
  // Waived: a block fits an SM, so its needs are no wider than the capacities.
  wire [4*24-1:0] needs =
      {19'd0, need_barriers_i, 17'd0, need_warps_i, need_registers_i, need_shared_i};
  // verilator lint_on UNUSEDSIGNAL

  genvar r, s, p;
  generate
    for (r = 0; r < 4; r = r + 1) begin : g_resource
      localparam [31:0] CAPACITY =
          r == 3 ? SM_BARRIERS : r == 2 ? SM_WARPS : r == 1 ? SM_REGISTERS : SM_SHARED;
      localparam W = CAPACITY > 0 ? $clog2(CAPACITY + 1) : 1;

      reg [W-1:0] need_q;
      reg [  W:0] total_q;  // what one block more than the limit would need

      assign fits[r] = total_q <= CAPACITY[W:0];

      always @(posedge clk_i)
        if (launch_i) {need_q, total_q} <= {{2{needs[r*24+:W]}}, 1'b0};
        else if (grow) total_q <= total_q + {1'b0, need_q};
    end
  endgenerate

  // The counts, as planes: plane p holds bit p of each, so that a simulator steps all at once.
  reg [CW*SMS-1:0] planes_q, planes_d, planes;  // the last lacks no pick
  reg [SMS-1:0] ones, zeros;  // the counts whose lower bits are all so
  reg [SMS-1:0] occupied, at_last;
  wire [SMS-1:0] counted = LATE ? picked_i : pick_i, uncounted = LATE ? picked_i : NONE;

  integer plane;
  always @* begin
    {ones, zeros, occupied, at_last} = {~NONE, ~NONE, uncounted, ~NONE};
    for (plane = 0; plane < CW; plane = plane + 1) begin
      planes[plane*SMS+:SMS] = planes_q[plane*SMS+:SMS] ^ uncounted & ones;
      planes_d[plane*SMS+:SMS] =
          planes_q[plane*SMS+:SMS] ^ (counted & ~done_i & ones | ~counted & done_i & zeros);
      ones = ones & planes_q[plane*SMS+:SMS];
      zeros = zeros & ~planes_q[plane*SMS+:SMS];
      occupied = occupied | planes_q[plane*SMS+:SMS];
      at_last = at_last & ~(planes[plane*SMS+:SMS] ^ {SMS{last_q[plane]}});
    end
  end

  // Both outcomes are ready before the pick, which comes last.
  wire [SMS-1:0] if_picked = shared_i ? NONE : can_grow ? ~NONE : done_i | ~at_last;

  assign next_room_o = fits_i | (shared_i ? NONE : launch_i ? ~NONE : done_i | room_o);

  always @(posedge clk_i)
    if (!rst_ni) {planes_q, room_o} <= 0;
    else begin
      planes_q <= planes_d;
      room_o   <= pick_i & if_picked | ~pick_i & next_room_o;
    end

  assign empty_o = ~|occupied;

  generate
    for (s = 0; s < SMS; s = s + 1) begin : g_sm
      for (p = 0; p < CW; p = p + 1) begin : g_bit
        assign blocks_o[s*CW+p] = planes[p*SMS+s];
      end
    end
  endgenerate

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(one_pick_a_cycle, ~|(pick_i & pick_i - 1'b1))
  `HEDDLE_ASSERT(picking_means_a_pick, picking_i == |pick_i)
  // A ledger's room lags, and so may leave a thief between its choice and its pick.
  `HEDDLE_ASSERT(picked_sm_has_room, shared_i || ~|(pick_i & ~room_o))
  `HEDDLE_ASSERT(done_sm_holds_a_block, ~|(done_i & ~occupied))
endmodule
