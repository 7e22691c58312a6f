// Gives each SM a contiguous range of the grid, and hands out each range's blocks in order. A
// launch comes only once the last one's blocks have all been delivered.
//
// A block passes through these stages, a cycle each, and never stalls:
//   pick an SM -> (search for a victim) -> read its range -> step along it -> deliver
module dispatch_ranges #(
    parameter ROTATE  = 0,  // range 0 goes to the SM after the one that finished last
    parameter FLIP    = 0,  // every other launch runs backward
    parameter QUEUE   = 0,  // entries in each steal queue; 0 for no stealing
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire [    SMS-1:0] ready_i,
    input  wire [    SMS-1:0] room_i,
    input  wire [    SMS-1:0] done_i,
    output wire               picking_o,
    output wire [    SMS-1:0] pick_o,
    output wire               valid_o,
    output wire [SM_BITS-1:0] sm_o,
    output wire [XW+2*YW-1:0] block_o,
    output wire               stolen_o,
    output wire               unfinished_o,  // cutting, or blocks are left to pick
    output wire               settled_o      // not cutting, and no block is in transit
);
  localparam BW = XW + 2 * YW;
  localparam [SMS-1:0] NONE = 0, SM_0 = 1;

  // Launch: the ranges are kept if they still hold.
  reg [BW-1:0] grid_q;  // zero, which is no grid, after reset
  reg [SM_BITS-1:0] first_sm_q;
  reg odd_launch_q;  // the first, third, ... since reset

  wire [SM_BITS-1:0] first_sm;
  wire queue_full;
  wire forget = grid_i != grid_q || ROTATE && first_sm != first_sm_q || queue_full;
  wire backward = FLIP && !odd_launch_q;

  always @(posedge clk_i)
    if (!rst_ni) {grid_q, first_sm_q, odd_launch_q} <= 0;
    else if (launch_i) {grid_q, first_sm_q, odd_launch_q} <= {grid_i, first_sm, !odd_launch_q};

  wire cutting, cut;
  wire [SM_BITS-1:0] cut_sm;
  wire [BW-1:0] cut_low, cut_high;

  range_cutter #(
      .SMS(SMS),
      .XW (XW),
      .YW (YW)
  ) u_cutter (
      .clk_i     (clk_i),
      .rst_ni    (rst_ni),
      .start_i   (launch_i && forget),
      .first_sm_i(first_sm),
      .grid_i    (grid_q),
      .busy_o    (cutting),
      .valid_o   (cut),
      .sm_o      (cut_sm),
      .low_o     (cut_low),
      .high_o    (cut_high)
  );

  // Pick.
  reg [SMS-1:0] awaiting_q;  // the SMs with a block in transit
  reg search_q, read_q, step_q, deliver_q;  // the stage holds a block
  reg stealing_q;  // the block in transit is stolen, and so travels alone

  wire [SMS-1:0] range_pending, queue_pending;
  wire [SMS-1:0] pending = range_pending | queue_pending;
  wire [SMS-1:0] free = ready_i & room_i & ~awaiting_q;
  wire [SMS-1:0] candidates = stealing_q ? NONE : free & pending;
  wire has_victim;
  wire own_pick = |candidates;
  wire may_steal = |free && has_victim && settled_o;
  wire steal = may_steal && !own_pick;
  wire [SM_BITS-1:0] pick_sm;

  dispatch_turn #(
      .ROTATE(ROTATE),
      .SMS   (SMS)
  ) u_turn (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .done_i      (done_i),
      .request_i   (candidates),
      .second_i    (free),
      .use_second_i(steal),
      .pick_o      (pick_o),
      .sm_o        (pick_sm),
      .first_o     (first_sm)
  );

  // Transit.
  reg [SM_BITS-1:0] read_sm_q, step_sm_q, deliver_sm_q;  // where the block in each stage is going
  reg [SM_BITS-1:0] source_q;  // where the one being read comes from
  wire [SM_BITS-1:0] victim;

  always @(posedge clk_i) begin
    if (picking_o) read_sm_q <= pick_sm;
    if (picking_o || search_q) source_q <= search_q ? victim : pick_sm;
    if (read_q) step_sm_q <= read_sm_q;
    if (step_q) deliver_sm_q <= step_sm_q;
  end

  always @(posedge clk_i)
    if (!rst_ni) {search_q, read_q, step_q, deliver_q, stealing_q, awaiting_q} <= 0;
    else begin
      {search_q, read_q, step_q, deliver_q} <= {steal, own_pick || search_q, read_q, step_q};
      stealing_q <= steal || stealing_q && !deliver_q;
      awaiting_q <= awaiting_q & ~(deliver_q ? SM_0 << deliver_sm_q : NONE) | pick_o;
    end

  wire from_queue;
  wire [BW-1:0] range_block;

  range_table #(
      .SMS(SMS),
      .XW (XW),
      .YW (YW)
  ) u_table (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .grid_i     (grid_q),
      .backward_i (backward),
      .launch_i   (launch_i),
      .forget_i   (forget),
      .load_i     (cut),
      .load_sm_i  (cut_sm),
      .load_low_i (cut_low),
      .load_high_i(cut_high),
      .take_i     (read_q && !from_queue),
      .steal_i    (stealing_q),
      .take_sm_i  (source_q),
      .block_o    (range_block),
      .pending_o  (range_pending)
  );

  generate
    if (QUEUE > 0) begin : g_steal
      work_stealing #(
          .SMS  (SMS),
          .DEPTH(QUEUE),
          .W    (BW)
      ) u_steal (
          .clk_i           (clk_i),
          .rst_ni          (rst_ni),
          .backward_i      (backward),
          .launch_i        (launch_i),
          .forget_i        (forget),
          .room_i          (room_i),
          .range_pending_i (range_pending),
          .queue_pending_o (queue_pending),
          .full_o          (queue_full),
          .has_victim_o    (has_victim),
          .steal_i         (steal),
          .pick_i          (pick_o),
          .victim_o        (victim),
          .read_i          (read_q),
          .read_stolen_i   (stealing_q),
          .read_sm_i       (source_q),
          .from_queue_o    (from_queue),
          .deliver_stolen_i(stolen_o),
          .range_block_i   (range_block),
          .block_o         (block_o)
      );
    end else begin : g_no_steal
      assign {queue_pending, queue_full, has_victim, victim, from_queue} = 0;
      assign block_o = range_block;
    end
  endgenerate

  assign picking_o    = own_pick || may_steal;
  assign valid_o      = deliver_q;
  assign sm_o         = deliver_q ? deliver_sm_q : {SM_BITS{1'b0}};
  assign stolen_o     = deliver_q && stealing_q;
  assign unfinished_o = cutting || |pending;
  assign settled_o    = !(cutting || search_q || read_q || step_q || deliver_q);

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(launch_finds_it_at_rest, !launch_i || settled_o && !unfinished_o)
endmodule
