// Where each plan's blocks are. The followed block belongs to one range or queue, and is pending there until it
// is delivered.
`include "lemmas.svh"

module range_contents #(
    parameter FLIP = 0,
    parameter QUEUE = 0,
    parameter SMS = 1,
    parameter XW = 1,
    parameter YW = 1
);
  `include "places.svh"
  `define RANGES dispatch_ranges
  `define PLANS dispatch_ranges.u_plans
  `define TABLE dispatch_ranges.u_table
  localparam BW = XW + 2 * YW, K = $bits(`MODEL.waiting_q);
  typedef logic [SMS-1:0] sms_t;

  wire [K-1:0] head = sharing_core.u_queue.head_q, displaced = sharing_core.u_queue.displaced_q;
  wire [K-1:0] followed = `CHECKS.kernel_q, waiting = `MODEL.waiting_q;
  wire place_t block = `CHECKS.block_q;
  wire take = `PLANS.take_o, swap = `PLANS.swap_o, resume = `PLANS.resume_o, cut = `PLANS.cut_o;
  wire stealing = `RANGES.stealing, is_left = `CHECKS.left, is_of_the_grid = is_inside(block, `RANGES.grid), is_loading = `TABLE.load_q;
  wire is_uncut;
  (* heddle_cut *) wire covers;
  (* heddle_cut *) wire is_it = `RANGES.block_o == block;
  wire sms_t unserved;

  range_tiling #(SMS, XW, YW) tiling (is_uncut, covers, unserved);

  // ---- Kernels, and the choice of a plan

  always_comb
    one_launch_is_followed :
    assert (followed == 0 ? !`CHECKS.is_due_q && !`CHECKS.was_delivered_q : `ONE_HOT(followed) && |(followed & `MODEL.known_q));

  for (genvar k = 0; k < K; k++) begin : g_kernel
    wire is_fresh = head[k] ? take && !resume : waiting[k] && !displaced[k];

    always_comb begin
      if (waiting[k] || head[k]) its_grid_has_blocks : assert (is_inside('0, `MODEL.grid_q[k]));
      if (followed[k]) its_block_is_due : assert (`CHECKS.is_due_q == is_inside(block, `MODEL.grid_q[k]));
      if (is_fresh) it_begins_whole : assert (waiting[k] && !(followed[k] && `CHECKS.was_delivered_q));
    end
  end

  wire [BW+7:0] taken_key = swap ? `PLANS.other_key_q : `PLANS.old_key_q;
  wire sms_t after_last = `RANGES.u_turn.from_first, ahead = `RANGES.ahead;
  wire other_backward, resumes_its_way;

  if (FLIP) assign {other_backward, resumes_its_way} = {`PLANS.g_flip.other_backward_q, `PLANS.g_flip.matches_other_q};
  else assign {other_backward, resumes_its_way} = 2'b01;

  always_comb begin
    if (take)
      the_plan_suits :
      assert (resume ? swap && !cut && resumes_its_way && taken_key == `PLANS.key_q
                     : cut || taken_key == `PLANS.key_q && !(swap ? `PLANS.other_spoiled_q : `PLANS.spoiled_q));
    if (take && `RANGES.open_i)
      early_blocks_are_kept : assert (!resume && displaced == 0 && (`TABLE.pending_o & ~`TABLE.u_flags.kept) == 0);
    turns_are_thresholds : assert (~|(after_last << 1 & ~after_last) && (`MODEL.known_q == 0 || ~|(ahead << 1 & ~ahead)));
    the_first_sm_exists : assert (cut ? `PLANS.new_first_q < SMS : !`RANGES.cutter_busy || `PLANS.first_sm_o < SMS);
    if (`RANGES.cutter_busy) a_cut_fills_each_sm_once : assert ((unserved & `TABLE.u_flags.filled_q) == 0 && !take);
    a_load_is_written : assert (is_loading == `RANGES.u_cutter.summed_q);
    if (`MODEL.served_q != 0) blocks_come_once_ranges_do : assert (!take && (!`RANGES.cutter_busy || is_loading));
  end

  `COROLLARY(1, the_head_has_a_grid, head == 0 || is_inside('0, `RANGES.grid))
  `COROLLARY(1, the_block_is_due_of_it, (head & followed) == 0 || `CHECKS.is_due_q == is_of_the_grid)

  // ---- The stages

  wire [1:0] in_queues;  // the blocks of {select, deliver} come from a queue
  wire sms_t writes = `TABLE.write_cursor_q ? sms_t'(1) << (`TABLE.write_at_q >> 1) : '0;
  wire sms_t bounds = `TABLE.write_low_q || `TABLE.write_high_q ? sms_t'(1) << (`TABLE.bound_at_q >> 1) : '0;

  always_comb begin
    each_stage_has_one_source :
    assert ({`RANGES.select_q, `RANGES.deliver_q} == ({`TABLE.select_q, `TABLE.step_q} | in_queues) && ({`TABLE.select_q, `TABLE.step_q} & in_queues) == 0);
    if (`RANGES.read_q)
      the_source_has_a_block :
      assert (|(`RANGES.source & (`RANGES.range_pending | `RANGES.queue_pending)) && (`RANGES.source & (writes | bounds)) == 0 &&
              `RANGES.source_sm < SMS && `RANGES.source == sms_t'(1) << `RANGES.source_sm);
    if (`TABLE.select_q)
      select_names_a_range :
      assert (|(`TABLE.select_from_q & `TABLE.pending_o) && `TABLE.select_from_q == sms_t'(1) << (`TABLE.select_at_q >> 1) &&
              `TABLE.select_at_q[0] == `RANGES.plan && (stealing || `TABLE.select_from_q == `RANGES.select_to_q));
    if (`TABLE.step_q)
      step_names_a_range :
      assert (|(`TABLE.step_from_q & `TABLE.pending_o) && `TABLE.step_from_q == sms_t'(1) << (`TABLE.step_at_q >> 1) &&
              `TABLE.step_at_q[0] == `RANGES.plan && (stealing || `TABLE.step_from_q == `MODEL.delivered));
    if (is_loading)
      a_load_names_a_range :
      assert (`TABLE.write_low_q && `TABLE.write_high_q && `TABLE.bound_at_q[0] == `RANGES.plan && |(bounds & `TABLE.pending_o) && !take);
  end

  // ---- Each plan, by its place in the RAMs. Until the end of take_o's cycle, the plans are as they were.

  wire [1:0] is_held, is_cut, is_backward, is_spoiled, is_renewed, shows_a_block, shows_it;
  wire sms_t [1:0] queue_filled, queue_pending, queue_owns, queue_offers, queue_shows_a_block, queue_shows_it;

  if (QUEUE > 0) begin : with_queues
    steal_contents #(SMS, QUEUE, BW) queues (.*);
  end else begin : without_queues
    assign {in_queues, queue_filled, queue_pending, queue_owns, queue_offers, queue_shows_a_block, queue_shows_it} = '0;
  end

  for (genvar p = 0; p < 2; p++) begin : g_plan
    wire is_current = `RANGES.plan == p;
    wire place_t grid = BW'(!is_current ? `PLANS.other_key_q : take ? `PLANS.old_key_q : `PLANS.key_q);
    wire [K-1:0] holder = is_current ? (!take ? head : swap ? displaced : '0) : !(take && swap) ? displaced : resume ? head : '0;
    wire sms_t its_filled = is_current ? `TABLE.u_flags.filled_q : `TABLE.u_flags.other_filled_q;
    wire sms_t its_pending = is_current ? `TABLE.pending_o : `TABLE.u_flags.other_pending_q;
    wire sms_t its_started = is_current ? `TABLE.started_q : `TABLE.other_started_q;
    wire renews = take && is_current != swap && !resume, clears = renews && cut;
    wire delivers_it = is_current && `RANGES.deliver_q && is_it, is_cutting = is_current && `RANGES.cutter_busy;
    wire sms_t filled, pending, started, backward, owns, offers, shown, loaded;

    // The followed block's home.
    enum logic [1:0] {NOWHERE, UNCUT, RANGE, A_QUEUE} kind_q;
    logic [7:0] home_q;
    logic is_cut_q, is_due_q, is_offered_q;
    place_t grid_q;

    always_ff @(posedge proof.clk_i) begin
      if (clears) {is_cut_q, grid_q, is_due_q, is_offered_q, kind_q} <= {1'b1, `RANGES.grid, {2{is_of_the_grid}}, is_of_the_grid ? UNCUT : NOWHERE};
      else if (renews) is_offered_q <= is_due_q;
      if (is_current && is_loading && covers) {kind_q, home_q} <= {RANGE, 8'(`TABLE.bound_at_q >> 1)};
      if (delivers_it) is_offered_q <= 1'b0;
      if (delivers_it && stealing) {kind_q, home_q} <= {A_QUEUE, 8'(`RANGES.deliver_sm_q)};
      if (!proof.rst_ni) {is_cut_q, grid_q, is_due_q, is_offered_q, kind_q} <= '0;
    end

    assign {is_held[p], is_cut[p], is_renewed[p]} = {holder != 0, is_cut_q, renews};
    assign is_backward[p] = is_current ? `RANGES.backward : other_backward;
    assign is_spoiled[p] = is_current ? `PLANS.spoiled_q : `PLANS.other_spoiled_q;

    for (genvar s = 0; s < SMS; s++) begin : g_sm
      localparam AT = 2 * s + p;
      (* heddle_cut *) wire loads = is_loading && `TABLE.bound_at_q == AT;
      wire place_t low, high, cursor;

      range_model #(XW, YW) model (
          .grid(grid_q), .is_due(is_due_q), .is_loading(is_current && is_loading),
          .selects(is_current && `TABLE.select_q && `TABLE.select_from_q[s]), .steps(is_current && `TABLE.step_q && `TABLE.step_from_q[s]),
          .filled(filled[s]), .pending(pending[s]), .started(started[s]), .backward(backward[s]), .owns(owns[s]), .offers(offers[s]), .shows_it(shown[s]), .*
      );

      assign loaded[s] = loads;

      // The RAMs are a cycle behind a step.
      wire is_stepped = `TABLE.bound_at_q == AT && !is_loading;
      wire place_t its_low = `TABLE.write_low_q && is_stepped ? `TABLE.stepped_q : `TABLE.u_low.words_q[AT];
      wire place_t its_high = `TABLE.write_high_q && is_stepped ? `TABLE.stepped_q : `TABLE.u_high.words_q[AT];
      wire place_t its_cursor = `TABLE.write_cursor_q && `TABLE.write_at_q == AT ? `TABLE.stepped_q : `TABLE.u_cursor.words_q[AT];

      `COROLLARY(5, the_rams_have_it, (!filled[s] || {its_low, its_high} == {low, high}) && (!started[s] || its_cursor == cursor))
    end

    wire sms_t home = sms_t'(1) << home_q;

    `COROLLARY(2, it_has_its_grid, grid == grid_q && is_cut_q == (grid_q != 0) && (is_cut_q || !is_held[p]))
    `COROLLARY(2, its_block_is_due, is_due_q == is_inside(block, grid_q))
    `COROLLARY(3, the_work_is_on_its_grid, !(is_current && (`TABLE.step_q || is_loading)) || `RANGES.grid == grid_q && !take)
    `COROLLARY(3, it_is_kept_for_its_grid, !renews || clears || is_cut_q && is_due_q == is_of_the_grid)
    `COROLLARY(4, the_same_are_filled, (filled & loaded) == 0 && (is_cut_q ? its_filled == (filled | loaded) : (filled | loaded | started) == 0))
    `COROLLARY(4, the_same_are_pending, !is_held[p] || its_pending == (pending | loaded))
    `COROLLARY(4, the_same_have_started, !is_held[p] || its_started == started && (started & (~filled | backward ^ {SMS{is_backward[p]}})) == 0)
    `COROLLARY(4, the_stages_find_it_loaded,
               !is_current || (!`TABLE.select_q || |(`TABLE.select_from_q & pending) && `TABLE.select_started_q == |(`TABLE.select_from_q & started)) &&
               (!`TABLE.step_q || |(`TABLE.step_from_q & pending)))
    `COROLLARY(4, it_keeps_a_block, !is_cut_q || is_cutting || |(its_filled | queue_filled[p]))
    `COROLLARY(4, a_displaced_kernel_has_a_block, !is_held[p] || is_current && !take || |(its_pending | queue_pending[p]))
    `COROLLARY(9, a_load_has_its_blocks,
               !(is_current && is_loading) || is_inside(`TABLE.load_low_i, grid_q) && is_inside(`TABLE.load_high_i, grid_q) && `TABLE.load_low_i <= `TABLE.load_high_i &&
               covers == (is_due_q && `TABLE.load_low_i <= block && block <= `TABLE.load_high_i))

    `COROLLARY(11, the_block_has_a_home,
               (kind_q != NOWHERE) == is_due_q && (kind_q == UNCUT ? is_current && is_uncut && is_offered_q : !(is_current && is_uncut)) &&
               (is_due_q || !is_offered_q) && (kind_q < RANGE || home_q < SMS))
    `COROLLARY(11, the_block_is_only_there,
               {owns, queue_owns[p]} == {kind_q == RANGE ? home : '0, kind_q == A_QUEUE ? home : '0} &&
               {offers, queue_offers[p]} == (is_offered_q ? {owns, queue_owns[p]} : '0))
    `COROLLARY(12, the_block_is_pending_once, (holder & followed) == 0 || is_offered_q == is_left)
    `COROLLARY(13, a_delivered_block_was_offered, !delivers_it || is_offered_q && kind_q != UNCUT)
    `COROLLARY(13, an_offer_is_unfinished_work, !(is_current && is_held[p] && is_offered_q) || `RANGES.unfinished_o)

    assign shows_a_block[p] = is_current && (is_loading || |(pending | queue_shows_a_block[p]));
    assign shows_it[p] = is_current && (is_loading && `TABLE.load_high_i == block || |(shown | queue_shows_it[p]));
  end

  `COROLLARY(14, a_kernel_ends_empty, |(followed & waiting) || !is_left)

  // The harness takes our word for which block is a kernel's last, so every verdict rests on these two. After the
  // last, no block is left. After any other, we show one: should that be the followed block, which may be any,
  // it is left.
  if (1) begin : claims
    wire [K-1:0] goes_on = `MODEL.served_q & waiting, has_ended = `MODEL.served_q & ~waiting;

    always_comb begin
      no_block_is_left_after_the_last : (* heddle_premise *) assert (!(|(has_ended & followed) && is_left));
      a_block_is_left_until_the_last :
      (* heddle_premise *) assert (goes_on == 0 || |shows_a_block && (is_left || !(|(goes_on & followed) && |shows_it)));
    end
  end
endmodule
