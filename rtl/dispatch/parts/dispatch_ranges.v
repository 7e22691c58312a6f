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
    input  wire [XW+2*YW-1:0] launch_grid_i,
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
    input  wire [    SMS-1:0] next_room_i,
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
  localparam BW = XW + 2 * YW;

  // Plan and cut.
  wire take_plan, swap, resume, cut, both_held, plan, backward, spoil, cutter_busy, load;
  wire [1:0] early;
  wire [BW-1:0] grid, load_low, load_high;
  wire [SMS-1:0] first, ahead;
  wire [SM_BITS-1:0] first_sm, turn_sm, plan_first_sm, load_sm;

  sm_encoder #(.SMS(SMS)) u_first_sm (.one_hot_i(first), .sm_o(first_sm));
  sm_encoder #(.SMS(SMS)) u_turn_sm (.one_hot_i(ahead & ~(ahead << 1)), .sm_o(turn_sm));

  range_plans #(.FLIP(FLIP), .BW(BW), .KW(KW), .SM_BITS(SM_BITS)) u_plans (
      .clk_i          (clk_i),
      .rst_ni         (rst_ni),
      .launch_i       (launch_i),
      .launch_grid_i  (launch_grid_i),
      .launch_kernel_i(launch_kernel_i),
      .launch_stream_i(launch_stream_i),
      .start_i        (start_i),
      .from_queue_i   (from_queue_i),
      .resume_i       (resume_i),
      .grid_i         (grid_i),
      .next_head_i    (next_head_i),
      .has_head_i     (has_head_i),
      .open_i         (open_i),
      .first_sm_i     (first_sm),
      .spoil_i        (spoil),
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

  // Pick. A thief is chosen in this stage too, but takes its room and its turn in the next, which is
  // as good, since nothing is picked while its block is in transit.
  reg [SMS-1:0] offered_q;  // the SMs that are candidates if they are ready
  reg read_q, select_q, deliver_q;  // the stage holds a block
  wire search, stealing;  // so does the search; the block in transit is stolen, and travels alone
  wire in_transit = search || read_q || select_q || deliver_q;

  wire [SMS-1:0] range_pending, queue_pending, owner, above_thief;
  wire [SMS-1:0] next_range_pending, next_queue_pending;
  wire [SM_BITS-1:0] owner_sm, pick_sm;
  wire own_pick;

  sm_turn #(.ROTATE(ROTATE), .SMS(SMS)) u_turn (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .restart_i(start_i && !from_queue_i),
      .done_i   (done_i),
      .set_i    (ready_i & offered_q),
      .enable_i (open_i && !stealing),
      .picking_o(own_pick),
      .pick_o   (owner),
      .sm_o     (owner_sm),
      .move_i   (search),
      .ahead_i  (above_thief),
      .ahead_o  (ahead),
      .first_o  (first)
  );

  assign picking_o = own_pick || search;

  // Transit. Each stage has the SM that its block goes to, as a number and as a mask, or zeros.
  reg [SMS-1:0] read_to_q, select_to_q;
  reg [SM_BITS-1:0] read_sm_q, select_sm_q, deliver_sm_q;
  wire [SMS-1:0] source;  // the SM that the block being read comes from
  wire [SM_BITS-1:0] source_sm;

  always @(posedge clk_i)
    if (!rst_ni) begin
      {read_q, read_to_q, read_sm_q, select_q, select_to_q, select_sm_q} <= 0;
      {deliver_q, deliver_sm_q} <= 0;
    end else begin
      {read_q, read_to_q, read_sm_q}       <= {picking_o, pick_o, pick_sm};
      {select_q, select_to_q, select_sm_q} <= {read_q, read_to_q, read_sm_q};
      {deliver_q, deliver_sm_q}            <= {select_q, select_sm_q};
    end

  wire [SMS-1:0] awaiting = read_to_q | select_to_q;  // in the next cycle, but for this one's pick
  wire [SMS-1:0] free = rst_ni ? next_room_i & ~awaiting : {SMS{1'b0}};

  always @(posedge clk_i) offered_q <= free & (next_range_pending | next_queue_pending) & ~owner;

  wire from_queue;
  wire [BW-1:0] range_block;

  range_table #(.SMS(SMS), .XW(XW), .YW(YW)) u_table (
      .clk_i         (clk_i),
      .rst_ni        (rst_ni),
      .early_i       (early),
      .take_plan_i   (take_plan),
      .swap_i        (swap),
      .resume_i      (resume),
      .cut_i         (cut),
      .plan_i        (plan),
      .grid_i        (grid),
      .backward_i    (backward),
      .load_i        (load),
      .load_sm_i     (load_sm),
      .load_low_i    (load_low),
      .load_high_i   (load_high),
      .read_i        (read_q),
      .take_i        (read_q && !from_queue),
      .steal_i       (stealing),
      .take_sm_i     (source_sm),
      .take_from_i   (source),
      .block_o       (range_block),
      .pending_o     (range_pending),
      .next_pending_o(next_range_pending)
  );

  generate
    if (QUEUE > 0) begin : g_steal
      reg search_q, stealing_q;
      reg [SMS-1:0] victim_q;
      reg [SM_BITS-1:0] source_sm_q;
      wire could_steal;
      wire [SMS-1:0] thief, victim;
      wire [SM_BITS-1:0] thief_sm, victim_sm;
      wire steal = could_steal && !own_pick;

      always @(posedge clk_i) begin
        if (search_q) victim_q <= victim;
        source_sm_q <= search_q ? victim_sm : owner_sm;
        {search_q, stealing_q} <= {steal, steal || stealing_q && !deliver_q};
        if (!rst_ni) {source_sm_q, search_q, stealing_q} <= 0;
      end

      work_stealing #(.SMS(SMS), .DEPTH(QUEUE), .W(BW)) u_steal (
          .clk_i               (clk_i),
          .rst_ni              (rst_ni),
          .early_i             (early),
          .take_plan_i         (take_plan),
          .swap_i              (swap),
          .resume_i            (resume),
          .cut_i               (cut),
          .plan_i              (plan),
          .backward_i          (backward),
          .room_i              (room_i),
          .range_pending_i     (range_pending),
          .queue_pending_o     (queue_pending),
          .next_queue_pending_o(next_queue_pending),
          .spoil_o             (spoil),
          .may_steal_i         (open_i && !cutting && !in_transit),
          .free_i              (ready_i & room_i),
          .ahead_i             (ahead),
          .could_steal_o       (could_steal),
          .thief_o             (thief),
          .thief_sm_o          (thief_sm),
          .above_thief_o       (above_thief),
          .victim_o            (victim),
          .victim_sm_o         (victim_sm),
          .read_i              (read_q),
          .read_stolen_i       (stealing_q),
          .source_i            (source),
          .from_queue_o        (from_queue),
          .deliver_stolen_i    (stolen_o),
          .range_block_i       (range_block),
          .block_o             (block_o)
      );

      assign {search, stealing, source_sm} = {search_q, stealing_q, source_sm_q};
      assign source = stealing_q ? victim_q : read_to_q;
      assign {pick_o, pick_sm} = {owner, owner_sm} | (search_q ? {thief, thief_sm} : 0);
      assign busy_o = cutting || in_transit || could_steal;
    end else begin : g_no_steal
      assign {search, stealing, above_thief, queue_pending, next_queue_pending, spoil, from_queue} = 0;
      assign {source, source_sm, block_o} = {read_to_q, read_sm_q, range_block};
      assign {pick_o, pick_sm, busy_o} = {owner, owner_sm, cutting || in_transit};
    end
  endgenerate

  assign valid_o      = deliver_q;
  assign sm_o         = deliver_sm_q;
  assign stolen_o     = deliver_q && stealing;
  assign unfinished_o = take_plan || cutting || in_transit || |(range_pending | queue_pending);
  assign may_resume_o = !cutting;
  assign may_start_o  = !cutting && !both_held;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(start_finds_it_at_rest, !start_i || !busy_o)
  `HEDDLE_ASSERT(offers_are_sound, stealing || ~|(offered_q & ~(room_i & (range_pending | queue_pending))))
endmodule
