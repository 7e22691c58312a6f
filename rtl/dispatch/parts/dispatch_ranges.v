// Gives each SM a contiguous range of the head's grid, and hands out each range's blocks in order.
// The signals are those of the port and of sharing_core.vh.
//
// A block passes through these stages, a cycle each, and never stalls:
//   pick an SM -> (search for a victim) -> read its range -> select the block -> deliver
module dispatch_ranges #(
    parameter ROTATE  = 0,  // range 0 goes to the SM after the one that finished last
    parameter FLIP    = 0,  // a plan runs forward and backward by turns
    parameter QUEUE   = 0,  // entries in each steal queue; 0 for no stealing
    parameter SMS     = 15,
    parameter XW      = 31,
    parameter YW      = 16,
    parameter KW      = 4,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [     KW-1:0] launch_kernel_i,
    input  wire [        7:0] launch_stream_i,
    input  wire [    SMS-1:0] ready_i,
    input  wire [    SMS-1:0] done_i,
    input  wire               start_i,
    input  wire               from_queue_i,
    input  wire               resume_i,
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire [     KW-1:0] next_head_i,
    input  wire               has_head_i,
    input  wire               open_i,
    input  wire [    SMS-1:0] room_i,
    output wire               picking_o,
    output wire [    SMS-1:0] pick_o,
    output wire               valid_o,
    output wire [SM_BITS-1:0] sm_o,
    output wire [XW+2*YW-1:0] block_o,
    output wire               stolen_o,
    output wire               unfinished_o,
    output wire               may_start_o,
    output wire               may_resume_o,
    output wire               busy_o
);
  localparam BW = XW + 2 * YW, SETS = QUEUE > 0 ? 2 : 1;
  localparam [SMS-1:0] NONE = 0;

  // Plan and cut.
  wire take_plan, swap, resume, cut, both_held, plan, backward, queue_full, cutter_busy, load;
  wire [1:0] early;
  wire [BW-1:0] grid, load_low, load_high;
  wire [SMS-1:0] first, turn;
  wire [SM_BITS-1:0] first_sm, turn_sm, plan_first_sm, load_sm;

  sm_encoder #(.SMS(SMS)) u_first_sm (.one_hot_i(first), .sm_o(first_sm));
  sm_encoder #(.SMS(SMS)) u_turn_sm (.one_hot_i(turn), .sm_o(turn_sm));

  range_plans #(.FLIP(FLIP), .BW(BW), .KW(KW), .SM_BITS(SM_BITS)) u_plans (
      .clk_i          (clk_i),
      .rst_ni         (rst_ni),
      .launch_i       (launch_i),
      .launch_kernel_i(launch_kernel_i),
      .launch_stream_i(launch_stream_i),
      .start_i        (start_i),
      .from_queue_i   (from_queue_i),
      .resume_i       (resume_i),
      .grid_i         (grid_i),
      .next_head_i    (next_head_i),
      .has_head_i     (has_head_i),
      .first_sm_i     (first_sm),
      .spoiled_i      (queue_full),
      .early_o        (early),
      .take_o         (take_plan),
      .swap_o         (swap),
      .resume_o       (resume),
      .cut_o          (cut),
      .both_held_o    (both_held),
      .plan_o         (plan),
      .grid_o         (grid),
      .first_sm_o     (plan_first_sm),
      .backward_o     (backward)
  );

  range_cutter #(.SMS(SMS), .XW(XW), .YW(YW)) u_cutter (
      .clk_i     (clk_i),
      .rst_ni    (rst_ni),
      .start_i   (cut),
      .grid_i    (grid),
      .first_sm_i(plan_first_sm),
      .turn_i    (turn_sm),
      .busy_o    (cutter_busy),
      .valid_o   (load),
      .sm_o      (load_sm),
      .low_o     (load_low),
      .high_o    (load_high)
  );

  wire cutting = cut || cutter_busy;

  // Pick.
  reg [SMS-1:0] awaiting_q;  // the SMs with a block in transit
  reg read_q, select_q, deliver_q;  // the stage holds a block
  wire search, stealing;  // so does the search; the block in transit is stolen, and travels alone
  wire in_transit = search || read_q || select_q || deliver_q;

  wire [SMS-1:0] range_pending, queue_pending;
  wire [SMS-1:0] pending = range_pending | queue_pending;
  wire [SMS-1:0] free = ready_i & room_i & ~awaiting_q;
  wire [SMS-1:0] candidates = free & pending;
  wire own_pick = |candidates && open_i && !stealing;
  wire [SETS*SMS-1:0] sets;
  wire [SETS-1:0] used;
  wire [SM_BITS-1:0] pick_sm;

  sm_turn #(.ROTATE(ROTATE), .SETS(SETS), .SMS(SMS)) u_turn (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .restart_i(start_i && !from_queue_i),
      .done_i   (done_i),
      .sets_i   (sets),
      .use_i    (used),
      .pick_o   (pick_o),
      .sm_o     (pick_sm),
      .turn_o   (turn),
      .first_o  (first)
  );

  // Transit. Each stage has the SM that its block goes to, as a mask and as a number, or zeros.
  reg [SMS-1:0] read_to_q, select_to_q, deliver_to_q;
  reg [SM_BITS-1:0] read_sm_q, select_sm_q, deliver_sm_q;
  wire [SMS-1:0] source;  // the SM that the block being read comes from
  wire [SM_BITS-1:0] source_sm;

  always @(posedge clk_i) begin
    if (!search) {read_to_q, read_sm_q} <= {pick_o, pick_sm};
    {select_to_q, select_sm_q} <= search ? {NONE, {SM_BITS{1'b0}}} : {read_to_q, read_sm_q};
    {deliver_to_q, deliver_sm_q} <= {select_to_q, select_sm_q};
    {read_q, select_q, deliver_q} <= {own_pick || search, read_q, select_q};
    awaiting_q <= awaiting_q & ~deliver_to_q | pick_o;
    if (!rst_ni) begin
      {read_to_q, select_to_q, deliver_to_q, awaiting_q} <= 0;
      {read_sm_q, select_sm_q, deliver_sm_q, read_q, select_q, deliver_q} <= 0;
    end
  end

  wire from_queue;
  wire [BW-1:0] range_block;

  range_table #(.SMS(SMS), .XW(XW), .YW(YW)) u_table (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .early_i    (early),
      .take_plan_i(take_plan),
      .swap_i     (swap),
      .resume_i   (resume),
      .cut_i      (cut),
      .plan_i     (plan),
      .grid_i     (grid),
      .backward_i (backward),
      .load_i     (load),
      .load_sm_i  (load_sm),
      .load_low_i (load_low),
      .load_high_i(load_high),
      .take_i     (read_q && !from_queue),
      .steal_i    (stealing),
      .take_sm_i  (source_sm),
      .take_from_i(source),
      .block_o    (range_block),
      .pending_o  (range_pending)
  );

  generate
    if (QUEUE > 0) begin : g_steal
      reg search_q, stealing_q;
      reg [SMS-1:0] source_q;
      reg [SM_BITS-1:0] source_sm_q;
      wire has_victim;
      wire [SMS-1:0] victim;
      wire [SM_BITS-1:0] victim_sm;
      wire may_steal = |free && has_victim && open_i && !cutting && !in_transit;
      wire steal = may_steal && ~|candidates;

      always @(posedge clk_i) begin
        {source_q, source_sm_q} <= search_q ? {victim, victim_sm} : {pick_o, pick_sm};
        {search_q, stealing_q}  <= {steal, steal || stealing_q && !deliver_q};
        if (!rst_ni) {source_q, source_sm_q, search_q, stealing_q} <= 0;
      end

      sm_encoder #(.SMS(SMS)) u_victim_sm (.one_hot_i(victim), .sm_o(victim_sm));

      work_stealing #(.SMS(SMS), .DEPTH(QUEUE), .W(BW)) u_steal (
          .clk_i           (clk_i),
          .rst_ni          (rst_ni),
          .early_i         (early),
          .take_plan_i     (take_plan),
          .swap_i          (swap),
          .resume_i        (resume),
          .cut_i           (cut),
          .plan_i          (plan),
          .backward_i      (backward),
          .room_i          (room_i),
          .range_pending_i (range_pending),
          .queue_pending_o (queue_pending),
          .full_o          (queue_full),
          .has_victim_o    (has_victim),
          .may_steal_i     (may_steal),
          .search_i        (search_q),
          .thief_i         (read_to_q),
          .victim_o        (victim),
          .read_i          (read_q),
          .read_stolen_i   (stealing_q),
          .source_i        (source_q),
          .from_queue_o    (from_queue),
          .deliver_stolen_i(stolen_o),
          .range_block_i   (range_block),
          .block_o         (block_o)
      );

      assign {search, stealing, source, source_sm} = {search_q, stealing_q, source_q, source_sm_q};
      assign {sets, used, picking_o} = {free, candidates, steal, own_pick, own_pick || may_steal};
    end else begin : g_no_steal
      assign {search, stealing, queue_pending, queue_full, from_queue} = 0;
      assign {source, source_sm, block_o} = {read_to_q, read_sm_q, range_block};
      assign {sets, used, picking_o} = {candidates, own_pick, own_pick};
    end
  endgenerate

  assign valid_o      = deliver_q;
  assign sm_o         = deliver_sm_q;
  assign stolen_o     = deliver_q && stealing;
  assign busy_o       = cutting || in_transit;
  assign unfinished_o = take_plan || busy_o || |pending;
  assign may_resume_o = !cutting;
  assign may_start_o  = !cutting && !both_held;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(start_finds_it_at_rest, !start_i || !busy_o)
  `HEDDLE_ASSERT(awaited_blocks_are_in_transit, awaiting_q == (read_to_q | select_to_q | deliver_to_q))
endmodule
