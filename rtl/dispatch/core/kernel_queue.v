// The kernels that wait for their blocks to be placed, and which of them is the head: "Which kernel"
// in block-policies.md. It also keeps quiet_o, since it knows how long the ledger lags.
//
// A change of head takes six cycles, in which the old head's blocks in transit are delivered. So a
// policy never has two kernels' blocks under way.
module kernel_queue #(
    parameter KW    = 4,   // bits of a kernel's id
    parameter BW    = 63,  // of a grid
    parameter ALONE = 1    // a kernel that is alone does not wait for the ledger
) (
    input  wire          clk_i,
    input  wire          rst_ni,
    input  wire          launch_i,
    input  wire [KW-1:0] kernel_i,
    input  wire [   2:0] priority_i,
    input  wire          cooperative_i,
    input  wire [BW-1:0] grid_i,
    input  wire          empty_i,        // no SM holds a block
    input  wire          valid_i,        // a block of the head is delivered
    input  wire          unfinished_i,   // the head has blocks to deliver, in this cycle or later
    input  wire          may_start_i,    // a change may begin, to a kernel that has not started
    input  wire          may_resume_i,   // or to one that was displaced
    input  wire          busy_i,         // a done_i, a pick, or work of the policy's own
    output wire          start_o,
    output wire          from_queue_o,   // with start_o: by a change, and not at its launch
    output wire          resume_o,       // with start_o: it was displaced
    output wire [BW-1:0] grid_o,         // with start_o
    output reg  [KW-1:0] next_head_o,    // with from_queue_o
    output reg  [KW-1:0] head_o,
    output reg           has_head_o,
    output wire          cooperative_o,  // the head is
    output reg           open_o,         // no change forbids a pick
    output wire          shared_o,       // in the next cycle, no kernel is alone
    output wire          idle_o,
    output wire          quiet_o
);
  localparam K = 2 ** KW, CHANGE = 6;
  localparam [K-1:0] NONE = 0, KERNEL_0 = 1;

  wire [K-1:0] launched = launch_i ? KERNEL_0 << kernel_i : NONE;
  reg [K-1:0] waiting_q, displaced_q, cooperative_q;
  reg [K-1:0] head_q, next_q;  // one-hot, as head_o and next_head_o; head_q is zero with no head
  reg [CHANGE-1:0] change_q;  // one-hot: the cycle of the change under way
  reg [3:0] passed_q;
  reg rested_q;  // a launch would find the GPU idle

  // The best.
  wire [K-1:0] oldest, most_urgent;

  kernel_order #(.K(K)) u_order (
      .clk_i        (clk_i),
      .launched_i   (launched),
      .priority_i   (priority_i),
      .waiting_i    (waiting_q),
      .oldest_o     (oldest),
      .most_urgent_o(most_urgent)
  );

  wire [K-1:0] best = passed_q[3] ? oldest : most_urgent;
  wire head_is_oldest = |(head_q & oldest);
  wire head_ends = has_head_o && !unfinished_i;

  always @(posedge clk_i)
    if (!rst_ni || valid_i && head_is_oldest) passed_q <= 4'd0;
    else if (head_ends && !head_is_oldest && !passed_q[3]) passed_q <= passed_q + 1'b1;

  // The change.
  wire [K-1:0] startable = may_start_i ? ~displaced_q & ~head_q : NONE;
  wire [K-1:0] resumable = may_resume_i ? displaced_q : NONE;
  wire change = |(best & (startable | resumable)) && ~|change_q && !cooperative_o;
  wire [KW-1:0] next_head;
  reg [BW-1:0] grids_q[0:K-1];
  reg [BW-1:0] next_grid_q;

  sm_encoder #(.SMS(K), .SM_BITS(KW)) u_encoder (
      .one_hot_i(next_q),
      .sm_o     (next_head)
  );

  always @(posedge clk_i) begin
    if (launch_i) grids_q[kernel_i] <= grid_i;
    if (launch_i) cooperative_q[kernel_i] <= cooperative_i;
    if (change) next_q <= best;
    if (change_q[0]) next_head_o <= next_head;
    if (change_q[1]) next_grid_q <= grids_q[next_head_o];
    if (start_o) head_o <= from_queue_o ? next_head_o : kernel_i;
  end

  assign from_queue_o  = change_q[CHANGE-1];
  assign start_o       = from_queue_o || launch_i && rested_q;
  assign resume_o      = from_queue_o && |(next_q & displaced_q);
  assign grid_o        = from_queue_o ? next_grid_q : grid_i;
  assign cooperative_o = |(head_q & cooperative_q);

  always @(posedge clk_i)
    if (!rst_ni) {waiting_q, displaced_q, head_q, has_head_o, change_q, open_o} <= 1;
    else begin
      waiting_q <= waiting_q & ~(head_ends ? head_q : NONE) | launched;
      if (from_queue_o) displaced_q <= (displaced_q | head_q) & ~next_q;
      if (start_o) {has_head_o, head_q} <= {1'b1, from_queue_o ? next_q : launched};
      else if (head_ends) {has_head_o, head_q} <= {1'b0, NONE};
      change_q <= {change_q[CHANGE-2:0], change};
      open_o   <= !change && ~|change_q;
    end

  // Idle and quiet.
  reg shared_q;
  reg [1:0] was_busy_q;  // one cycle ago, and two
  wire busy = busy_i || launch_i || change || |change_q;

  assign shared_o = !ALONE || (launch_i ? !rested_q : shared_q);
  assign idle_o   = empty_i && ~|waiting_q;
  assign quiet_o  = !busy && ~|was_busy_q;

  always @(posedge clk_i)
    if (!rst_ni) {shared_q, was_busy_q, rested_q} <= 1;
    else begin
      shared_q   <= shared_o;
      was_busy_q <= {was_busy_q[0] && shared_o, busy};
      rested_q   <= idle_o && !launch_i;
    end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(launch_has_a_free_id, ~|(launched & waiting_q))
  `HEDDLE_ASSERT(head_is_named_twice, head_q == (has_head_o ? KERNEL_0 << head_o : NONE))
  `HEDDLE_ASSERT(begun_kernels_wait, ~|((head_q | displaced_q) & ~waiting_q))
  `HEDDLE_ASSERT(head_is_not_displaced, ~|(head_q & displaced_q))
  `HEDDLE_ASSERT(one_change_at_a_time, ~|(change_q & change_q - 1'b1))
  `HEDDLE_ASSERT(blocks_are_the_heads, has_head_o || !unfinished_i)
  `HEDDLE_ASSERT(delivery_is_of_a_block_left, !valid_i || unfinished_i)
endmodule
