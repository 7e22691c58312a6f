// Each SM's range of blocks in each plan, and how far the kernel has got through it.
//
// A take reads the RAMs, selects, gives its block while it steps to the next, and writes back, a
// cycle for each. The caller leaves an SM alone for the three cycles after a take from it.
module range_table #(
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire [        1:0] early_i,      // this and the next seven are range_plans'
    input  wire               take_plan_i,
    input  wire               swap_i,
    input  wire               resume_i,
    input  wire               cut_i,
    input  wire               plan_i,
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire               backward_i,
    input  wire               load_i,       // load_sm_i gets a range, all of it pending
    input  wire [SM_BITS-1:0] load_sm_i,
    input  wire [XW+2*YW-1:0] load_low_i,   // its first block and its last, a cycle later
    input  wire [XW+2*YW-1:0] load_high_i,
    input  wire               read_i,       // take_i may be high; it is known later
    input  wire               take_i,       // take the next pending block of an SM
    input  wire               steal_i,      // with take_i: its last instead, and for good
    input  wire [SM_BITS-1:0] take_sm_i,    // that SM,
    input  wire [    SMS-1:0] take_from_i,  // and the same, one-hot
    output reg  [XW+2*YW-1:0] block_o,      // the block taken, two cycles after take_i
    output wire [    SMS-1:0] pending_o,    // shows a take three cycles after take_i
    output wire [    SMS-1:0] next_pending_o
);
  localparam BW = XW + 2 * YW;
  localparam AW = $clog2(2 * SMS);  // an address is {SM, plan}
  localparam [SMS-1:0] NONE = 0, SM_0 = 1;

  // verilator lint_off UNUSEDSIGNAL
  // Waived: a small GPU needs fewer bits than the port gives an SM's number.
  wire [SM_BITS:0] take_at = {take_sm_i, plan_i}, load_at = {load_sm_i, plan_i};
  // verilator lint_on UNUSEDSIGNAL

  reg [SMS-1:0] started_q, other_started_q;  // the range's cursor holds the next block, and not its bound

  reg select_q, step_q;  // the stage holds a take
  reg select_steal_q, step_steal_q;
  reg select_started_q;
  reg [AW-1:0] select_at_q, step_at_q, write_at_q, bound_at_q;
  reg [SMS-1:0] select_from_q, step_from_q;

  // Read.
  wire [BW-1:0] low, high, cursor;
  reg [BW-1:0] low_q, high_q, cursor_q;

  always @(posedge clk_i)
    if (read_i) begin
      {select_steal_q, select_at_q, select_from_q} <= {steal_i, take_at[AW-1:0], take_from_i};
      {low_q, high_q, cursor_q} <= {low, high, cursor};
      select_started_q <= |(started_q & take_from_i);
    end

  // Select: the pending blocks are those from near to far.
  wire [BW-1:0] near = select_started_q ? cursor_q : backward_i ? high_q : low_q;
  wire [BW-1:0] far = backward_i ? low_q : high_q;
  reg  [BW-1:0] limit_q;

  always @(posedge clk_i)
    if (select_q) begin
      {step_steal_q, step_at_q, step_from_q} <= {select_steal_q, select_at_q, select_from_q};
      {block_o, limit_q} <= select_steal_q ? {far, near} : {near, far};
    end

  // Step.
  wire [BW-1:0] above, below;
  wire unused_last;
  reg [BW-1:0] stepped_q;

  grid_next #(.XW(XW), .YW(YW)) u_next (
      .grid_i (grid_i),
      .block_i(block_o),
      .next_o (above),
      .last_o (unused_last)
  );

  grid_previous #(.XW(XW), .YW(YW)) u_previous (
      .plane_i   (grid_i[XW+YW-1:0]),
      .block_i   (block_o),
      .previous_o(below)
  );

  always @(posedge clk_i) begin
    if (step_q) begin
      write_at_q <= step_at_q;
      stepped_q  <= step_steal_q != backward_i ? below : above;
    end
    if (load_i || step_q) bound_at_q <= load_i ? load_at[AW-1:0] : step_at_q;
  end

  wire [SMS-1:0] loaded = load_i ? SM_0 << load_sm_i : NONE;
  wire [SMS-1:0] drained = step_q && block_o == limit_q ? step_from_q : NONE;

  plan_flags #(.SMS(SMS)) u_flags (
      .clk_i         (clk_i),
      .rst_ni        (rst_ni),
      .early_i       (early_i),
      .take_plan_i   (take_plan_i),
      .swap_i        (swap_i),
      .resume_i      (resume_i),
      .cut_i         (cut_i),
      .filled_i      (loaded),
      .emptied_i     (step_steal_q ? drained & ~started_q : NONE),
      .offered_i     (loaded),
      .drained_i     (drained),
      .pending_o     (pending_o),
      .next_pending_o(next_pending_o)
  );

  always @(posedge clk_i) begin
    if (take_plan_i) started_q <= resume_i ? other_started_q : NONE;
    else if (step_q && !step_steal_q) started_q <= started_q | step_from_q;
    if (take_plan_i && swap_i) other_started_q <= started_q;
    {select_q, step_q} <= rst_ni ? {take_i, select_q} : 2'd0;
  end

  // Write back. Nothing is stolen while ranges are loaded, so each bound needs one write port.
  wire shrink = step_q && step_steal_q;
  reg load_q, write_low_q, write_high_q, write_cursor_q;

  always @(posedge clk_i)
    if (!rst_ni) {load_q, write_low_q, write_high_q, write_cursor_q} <= 4'd0;
    else begin
      load_q         <= load_i;
      write_low_q    <= load_i || shrink && backward_i;
      write_high_q   <= load_i || shrink && !backward_i;
      write_cursor_q <= step_q && !step_steal_q;
    end

  word_ram #(.DEPTH(2 * SMS), .W(BW)) u_low (
      .clk_i          (clk_i),
      .write_i        (write_low_q),
      .write_address_i(bound_at_q),
      .data_i         (load_q ? load_low_i : stepped_q),
      .read_address_i (take_at[AW-1:0]),
      .data_o         (low)
  );

  word_ram #(.DEPTH(2 * SMS), .W(BW)) u_high (
      .clk_i          (clk_i),
      .write_i        (write_high_q),
      .write_address_i(bound_at_q),
      .data_i         (load_q ? load_high_i : stepped_q),
      .read_address_i (take_at[AW-1:0]),
      .data_o         (high)
  );

  word_ram #(.DEPTH(2 * SMS), .W(BW)) u_cursor (
      .clk_i          (clk_i),
      .write_i        (write_cursor_q),
      .write_address_i(write_at_q),
      .data_i         (stepped_q),
      .read_address_i (take_at[AW-1:0]),
      .data_o         (cursor)
  );

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(take_names_one_sm, !take_i || take_from_i == SM_0 << take_sm_i)
  `HEDDLE_ASSERT(take_finds_a_block, !take_i || |(pending_o & take_from_i))
  `HEDDLE_ASSERT(no_steal_while_loading, !(shrink && load_i))
  `HEDDLE_ASSERT(plan_changes_at_rest, !take_plan_i || !(take_i || select_q || step_q || write_cursor_q))
endmodule
