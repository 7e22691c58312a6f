// What `steal` adds to dispatch_ranges: the search for a victim, and the queues of stolen blocks.
// The stages named here are those of dispatch_ranges.
module work_stealing #(
    parameter SMS     = 15,
    parameter DEPTH   = 32,
    parameter W       = 63,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire [        1:0] early_i,        // this and the next six are range_plans'
    input  wire               take_plan_i,
    input  wire               swap_i,
    input  wire               resume_i,
    input  wire               cut_i,
    input  wire               plan_i,
    input  wire               backward_i,
    input  wire [    SMS-1:0] room_i,
    input  wire [    SMS-1:0] range_pending_i,
    output wire [    SMS-1:0] queue_pending_o,
    output wire [    SMS-1:0] next_queue_pending_o,
    output wire               spoil_o,        // a steal has left a queue full
    // Pick
    input  wire               may_steal_i,    // no block is in transit
    input  wire [    SMS-1:0] free_i,
    input  wire [    SMS-1:0] ahead_i,        // of the turn
    output wire               could_steal_o,  // there is a thief and a victim
    // Search
    output wire [    SMS-1:0] thief_o,        // one-hot
    output reg  [SM_BITS-1:0] thief_sm_o,
    output reg  [    SMS-1:0] above_thief_o,
    output wire [    SMS-1:0] victim_o,       // one-hot
    output wire [SM_BITS-1:0] victim_sm_o,
    // Read
    input  wire               read_i,
    input  wire               read_stolen_i,
    input  wire [    SMS-1:0] source_i,       // one-hot: the SM that the block comes from
    output wire               from_queue_o,   // it comes from that SM's queue, not its range
    // Deliver
    input  wire               deliver_stolen_i,
    input  wire [      W-1:0] range_block_i,
    output wire [      W-1:0] block_o         // range_block_i, or the block from the queue
);
  localparam [SMS-1:0] NONE = 0;
  localparam GROUP = 6;  // queues that one buffer drives

  // Pick: note the thief and the SMs that it may rob, without waiting to hear that no owner is picked.
  wire [SMS-1:0] queue_victims = queue_pending_o & ~room_i;
  wire [SMS-1:0] range_victims = range_pending_i & ~room_i;
  wire [SMS-1:0] unused_thief, above_thief;
  wire [SM_BITS-1:0] thief_sm;
  reg [SMS-1:0] victims_q;
  reg rob_queue_q;
  wire has_thief;

  sm_search #(.SMS(SMS)) u_thief (
      .set_i   (free_i),
      .ahead_i (ahead_i),
      .enable_i(1'b1),
      .first_o (unused_thief),
      .sm_o    (thief_sm),
      .above_o (above_thief)
  );

  sm_any #(.SMS(SMS)) u_has_thief (.set_i(free_i), .any_o(has_thief));

  assign could_steal_o = may_steal_i && has_thief && |(queue_victims | range_victims);

  always @(posedge clk_i)
    if (could_steal_o) begin
      {thief_sm_o, above_thief_o} <= {thief_sm, above_thief};
      {rob_queue_q, victims_q} <= |queue_victims ? {1'b1, queue_victims} : {1'b0, range_victims};
    end

  // Search: the left neighbour, the right one, then the lowest-numbered.
  assign thief_o = ~above_thief_o & ~(~above_thief_o >> 1);

  wire [SMS-1:0] left = victims_q & thief_o >> 1;
  wire [SMS-1:0] right = victims_q & thief_o << 1;
  wire [SMS-1:0] above_lowest;
  wire [SM_BITS-1:0] lowest_sm;

  sm_lowest #(.SMS(SMS)) u_lowest (
      .set_i  (victims_q),
      .sm_o   (lowest_sm),
      .above_o(above_lowest)
  );

  assign {victim_o, victim_sm_o} = |left ? {left, thief_sm_o - 1'b1} :
                                   |right ? {right, thief_sm_o + 1'b1} :
                                   {victims_q & ~above_lowest, lowest_sm};

  // Read: an owner turns to its queue first going backward, and last going forward.
  wire [SMS-1:0] queue_is_next = backward_i ? queue_pending_o : ~range_pending_i;
  wire [SMS-1:0] take = read_i && !read_stolen_i ? source_i & queue_is_next : NONE;
  wire [SMS-1:0] rob = read_i && read_stolen_i && rob_queue_q ? source_i : NONE;
  wire [SMS-1:0] push = read_i && read_stolen_i ? thief_o : NONE;
  wire [SMS-1:0] one_pending, one_entry;

  assign from_queue_o = |(take | rob);

  plan_flags #(.SMS(SMS)) u_flags (
      .clk_i         (clk_i),
      .rst_ni        (rst_ni),
      .early_i       (early_i),
      .take_plan_i   (take_plan_i),
      .swap_i        (swap_i),
      .resume_i      (resume_i),
      .cut_i         (cut_i),
      .filled_i      (push),
      .emptied_i     (rob & one_entry),
      .offered_i     (NONE),
      .drained_i     ((take | rob) & one_pending),
      .pending_o     (queue_pending_o),
      .next_pending_o(next_queue_pending_o)
  );

  // Select: each queue fetches its entry. Deliver: one is taken. A stolen block is stored after that.
  reg [SMS-1:0] fetch_q, fetched_q, store_q;
  reg use_entry_q;
  reg [W-1:0] stolen_q;
  wire [SMS-1:0] full;

  always @(posedge clk_i) begin
    if (!rst_ni) {fetch_q, fetched_q, use_entry_q, store_q} <= 0;
    else begin
      {fetch_q, fetched_q, use_entry_q} <= {take | rob, fetch_q, |fetch_q};
      store_q <= deliver_stolen_i ? thief_o : NONE;
    end
    if (deliver_stolen_i) stolen_q <= block_o;
  end

  genvar g, q;
  generate
    for (g = 0; g * GROUP < SMS; g = g + 1) begin : g_group
      wire [W-1:0] stolen;
      wire take_plan, swap, resume, cut, plan, backward;

      repeater #(.W(W)) u_stolen (.bits_i(stolen_q), .bits_o(stolen));
      repeater #(.W(6)) u_plan (
          .bits_i({take_plan_i, swap_i, resume_i, cut_i, plan_i, backward_i}),
          .bits_o({take_plan, swap, resume, cut, plan, backward})
      );
    end

    for (q = 0; q < SMS; q = q + 1) begin : g_queue
      wire [W-1:0] entry, so_far;

      steal_queue #(.DEPTH(DEPTH), .W(W)) u_queue (
          .clk_i        (clk_i),
          .rst_ni       (rst_ni),
          .take_plan_i  (g_group[q/GROUP].take_plan),
          .swap_i       (g_group[q/GROUP].swap),
          .resume_i     (g_group[q/GROUP].resume),
          .cut_i        (g_group[q/GROUP].cut),
          .plan_i       (g_group[q/GROUP].plan),
          .backward_i   (g_group[q/GROUP].backward),
          .take_i       (take[q]),
          .rob_i        (rob[q]),
          .push_i       (push[q]),
          .fetch_i      (fetch_q[q]),
          .store_i      (store_q[q]),
          .block_i      (g_group[q/GROUP].stolen),
          .block_o      (entry),
          .one_pending_o(one_pending[q]),
          .one_entry_o  (one_entry[q]),
          .full_o       (full[q])
      );

      if (q == 0) begin : g_first
        assign so_far = entry & {W{fetched_q[q]}};
      end else begin : g_later
        assign so_far = entry & {W{fetched_q[q]}} | g_queue[q-1].so_far;
      end
    end
  endgenerate

  assign spoil_o = deliver_stolen_i && |full;
  assign block_o = use_entry_q ? g_queue[SMS-1].so_far : range_block_i;
endmodule
