// Each SM's range of blocks, and how far this launch has got through it.
//
// A take reads the table, steps to the neighbouring block, and writes back, a cycle for each. The
// caller leaves an SM alone while a take from it is under way. Bounds and cursors lie between
// blocks: each is the position of the block just above it.
module range_table #(
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire               backward_i,
    input  wire               launch_i,  // every block becomes pending again
    input  wire               forget_i,  // with launch_i: the ranges are emptied instead
    input  wire               load_i,    // load_sm_i gets a range, all of it pending
    input  wire [SM_BITS-1:0] load_sm_i,
    input  wire [XW+2*YW-1:0] load_low_i,
    input  wire [XW+2*YW-1:0] load_high_i,
    input  wire               take_i,    // take take_sm_i's next pending block
    input  wire               steal_i,   // with take_i: its last instead, and for good
    input  wire [SM_BITS-1:0] take_sm_i,
    output wire [XW+2*YW-1:0] block_o,   // the block taken, two cycles after take_i
    output reg  [    SMS-1:0] pending_o  // shows a take three cycles after take_i
);
  localparam BW = XW + 2 * YW;
  localparam SW = SMS > 1 ? $clog2(SMS) : 1;

  reg [BW-1:0] low_q[0:SMS-1], high_q[0:SMS-1], cursor_q[0:SMS-1];
  reg [SMS-1:0] started_q;  // the cursor has left its bound in this launch
  reg [SMS-1:0] filled_q;  // the range is not empty

  // Read: the pending blocks lie between near and far. One of the two will move towards the other.
  wire [SW-1:0] read_sm = take_sm_i[SW-1:0];
  wire [BW-1:0] origin = backward_i ? high_q[read_sm] : low_q[read_sm];
  wire [BW-1:0] far = backward_i ? low_q[read_sm] : high_q[read_sm];
  wire [BW-1:0] near = started_q[read_sm] ? cursor_q[read_sm] : origin;

  reg step_q, step_steal_q, step_down_q;
  reg [SW-1:0] step_sm_q;
  reg [BW-1:0] step_from_q, step_limit_q;

  always @(posedge clk_i)
    if (take_i) begin
      step_sm_q    <= read_sm;
      step_steal_q <= steal_i;
      step_down_q  <= steal_i != backward_i;
      step_from_q  <= steal_i ? far : near;
      step_limit_q <= steal_i ? near : far;
    end

  // Step.
  wire [BW-1:0] above, below;
  wire unused_last;
  wire unused_sm_bits = |{take_sm_i >> SW, load_sm_i >> SW};

  grid_next #(
      .XW(XW),
      .YW(YW)
  ) u_next (
      .grid_i (grid_i),
      .block_i(step_from_q),
      .next_o (above),
      .last_o (unused_last)
  );

  grid_previous #(
      .XW(XW),
      .YW(YW)
  ) u_previous (
      .plane_i   (grid_i[XW+YW-1:0]),
      .block_i   (step_from_q),
      .previous_o(below)
  );

  reg write_q, write_steal_q;
  reg [SW-1:0] write_sm_q;
  reg [BW-1:0] write_to_q, write_limit_q, block_q;

  always @(posedge clk_i)
    if (step_q) begin
      write_sm_q    <= step_sm_q;
      write_steal_q <= step_steal_q;
      write_to_q    <= step_down_q ? below : above;
      write_limit_q <= step_limit_q;
      block_q       <= step_down_q ? below : step_from_q;
    end

  assign block_o = block_q;

  // Write back. Nothing is stolen while ranges are loaded, so each bound needs one write port.
  wire shrink = write_q && write_steal_q;
  wire used_up = write_q && write_to_q == write_limit_q;
  wire [SW-1:0] bound_sm = shrink ? write_sm_q : load_sm_i[SW-1:0];

  always @(posedge clk_i) begin
    if (load_i || shrink && backward_i) low_q[bound_sm] <= shrink ? write_to_q : load_low_i;
    if (load_i || shrink && !backward_i) high_q[bound_sm] <= shrink ? write_to_q : load_high_i;
    if (write_q && !write_steal_q) cursor_q[write_sm_q] <= write_to_q;
  end

  localparam [SMS-1:0] NONE = 0, SM_0 = 1;
  wire [SMS-1:0] written = SM_0 << write_sm_q;
  wire [SMS-1:0] loaded = load_i && load_low_i != load_high_i ? SM_0 << load_sm_i[SW-1:0] : NONE;
  wire [SMS-1:0] drained = used_up ? written : NONE;
  wire [SMS-1:0] emptied = write_steal_q ? drained & ~started_q : NONE;

  always @(posedge clk_i) begin
    if (launch_i) begin
      started_q <= NONE;
      filled_q  <= forget_i ? NONE : filled_q;
      pending_o <= forget_i ? NONE : filled_q;
    end else begin
      if (write_q && !write_steal_q) started_q <= started_q | written;
      filled_q  <= filled_q & ~emptied | loaded;
      pending_o <= pending_o & ~drained | loaded;
    end
    {step_q, write_q} <= {take_i, step_q};
    if (!rst_ni) {pending_o, step_q, write_q} <= 0;
  end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(take_finds_a_block, !take_i || pending_o[read_sm])
  `HEDDLE_ASSERT(no_steal_while_loading, !(shrink && load_i))
endmodule
