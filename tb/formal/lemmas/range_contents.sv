// Where each plan's blocks are, in a grid of a few bits. The followed block belongs to one range or queue, and
// is pending there until it is delivered; and as many are pending as the harness has yet to count.
`include "lemmas.svh"

module range_contents #(
    parameter FLIP = 0,
    parameter QUEUE = 0,
    parameter SMS = 1,
    parameter XW = 1,
    parameter YW = 1
);
  `include "ranks.svh"
  `define RANGES dispatch_ranges
  `define PLANS dispatch_ranges.u_plans
  `define TABLE dispatch_ranges.u_table
  localparam BW = XW + 2 * YW, K = $bits(`MODEL.waiting_q);
  typedef logic [SMS-1:0] sms_t;

  wire [K-1:0] head = sharing_core.u_queue.head_q, displaced = sharing_core.u_queue.displaced_q, followed = `CHECKS.kernel_q;
  wire place_t block = `CHECKS.block_q;
  wire take = `PLANS.take_o, swap = `PLANS.swap_o, resume = `PLANS.resume_o, cut = `PLANS.cut_o;
  wire stealing = `RANGES.stealing, is_left = `CHECKS.left;
  wire rank_t uncut, next_length;
  wire sms_t unserved;

  walk_lemmas #(.IN_ORDER(0)) walk ();
  range_tiling #(SMS, XW, YW) tiling (uncut, next_length, unserved);

  // ---- Kernels, and the choice of a plan

  for (genvar k = 0; k < K; k++) begin : g_kernel
    wire is_fresh = head[k] ? take && !resume : `MODEL.waiting_q[k] && !displaced[k];

    always_comb begin
      if (is_fresh) it_begins_whole : assert (`MODEL.waiting_q[k] && `MODEL.count_q[k] == 0 && !(followed[k] && `CHECKS.was_delivered_q));
      if (followed[k] && !`MODEL.waiting_q[k]) it_ends_empty : assert (!is_left);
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
    a_load_is_written : assert (`TABLE.load_q == `RANGES.u_cutter.summed_q);
  end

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
  end

  // ---- Each plan, by its place in the RAMs. Until the end of take_o's cycle, the plans are as they were.

  // A solver cannot add up products, so each has a register that is proved to equal it.
  (* heddle_cut *) wire rank_t length = next_length, heads_blocks = size_of(`RANGES.grid);
  rank_t uncut_q;

  always_ff @(posedge proof.clk_i) uncut_q <= !proof.rst_ni ? '0 : cut ? heads_blocks : `RANGES.load ? uncut_q - length : uncut_q;
  `COROLLARY(5, the_uncut_are_counted, uncut_q == (`RANGES.cutter_busy ? heads_blocks - uncut : '0))
  `COROLLARY(6, a_range_is_of_them, !`RANGES.load || length <= uncut_q)

  wire [1:0] is_held, has_key, is_backward, is_spoiled, any_full;
  wire rank_t [1:0] queued, queued_pending;  // blocks in queues, or on their way from one
  wire [1:0][3:0] queue_owners, queue_copies;  // the followed block among them

  if (QUEUE > 0) begin : with_queues
    steal_contents #(SMS, QUEUE, BW) queues (.*);
  end else begin : without_queues
    assign {in_queues, any_full, queued, queued_pending, queue_owners, queue_copies} = '0;
  end

  for (genvar p = 0; p < 2; p++) begin : g_plan
    wire is_current = `RANGES.plan == p, is_cutting = is_current && `RANGES.cutter_busy;
    wire backward = is_current ? `RANGES.backward : other_backward;
    wire place_t grid = BW'(!is_current ? `PLANS.other_key_q : take ? `PLANS.old_key_q : `PLANS.key_q);
    wire [K-1:0] holder = is_current ? (!take ? head : swap ? displaced : '0) : !(take && swap) ? displaced : resume ? head : '0;
    wire sms_t filled = is_current ? `TABLE.u_flags.filled_q : `TABLE.u_flags.other_filled_q;
    wire sms_t pending = is_current ? `TABLE.pending_o : `TABLE.u_flags.other_pending_q;
    wire sms_t started = is_current ? `TABLE.started_q : `TABLE.other_started_q;
    wire is_due = is_inside(block, grid);
    wire rank_t blocks = size_of(grid);
    wire sms_t owns, offers;
    wire is_taken = take && is_current != swap, is_renewed = is_taken && !resume;
    rank_t [SMS-1:0] sizes_q, remains_q;
    rank_t blocks_q, left_q;

    assign {is_held[p], has_key[p], is_backward[p]} = {holder != 0, grid != 0, backward};
    assign is_spoiled[p] = is_current ? `PLANS.spoiled_q : `PLANS.other_spoiled_q;

    for (genvar s = 0; s < SMS; s++) begin : g_sm
      localparam AT = 2 * s + p;  // the words there are taken as they will be in the next cycle
      wire place_t low = `TABLE.write_low_q && `TABLE.bound_at_q == AT ? `TABLE.u_low.data_i : `TABLE.u_low.words_q[AT];
      wire place_t high = `TABLE.write_high_q && `TABLE.bound_at_q == AT ? `TABLE.u_high.data_i : `TABLE.u_high.words_q[AT];
      wire place_t cursor = `TABLE.write_cursor_q && `TABLE.write_at_q == AT ? `TABLE.stepped_q : `TABLE.u_cursor.words_q[AT];
      wire place_t bottom = started[s] && !backward ? cursor : low, top = started[s] && backward ? cursor : high;

      assign owns[s] = filled[s] && is_due && low <= block && block <= high;
      assign offers[s] = pending[s] && is_due && bottom <= block && block <= top;

      wire is_loaded = is_current && `RANGES.load && `RANGES.load_sm == s, steps = is_current && `TABLE.step_q && `TABLE.step_from_q[s];

      always_ff @(posedge proof.clk_i)
        if (is_renewed) {sizes_q[s], remains_q[s]} <= cut ? '0 : {2{sizes_q[s]}};
        else if (is_loaded) {sizes_q[s], remains_q[s]} <= {2{length}};
        else if (steps) {sizes_q[s], remains_q[s]} <= {sizes_q[s] - rank_t'(stealing), remains_q[s] - 1'b1};

      `COROLLARY(5, it_is_a_range, !has_key[p] || !filled[s] || is_inside(low, grid) && is_inside(high, grid) && low <= high)
      `COROLLARY(5, its_cursor_is_within,
                 !is_held[p] || (filled[s] || !pending[s] && !started[s]) &&
                 (!(pending[s] && started[s]) || is_inside(cursor, grid) && low <= cursor && cursor <= high && cursor != (backward ? high : low)))
      `COROLLARY(5, the_stages_have_it,
                 !is_current ||
                 (!(`TABLE.select_q && `TABLE.select_from_q[s]) || {`TABLE.near, `TABLE.far} == (backward ? {top, bottom} : {bottom, top})) &&
                 (!(`TABLE.step_q && `TABLE.step_from_q[s]) || {`TABLE.block_o, `TABLE.limit_q} == (backward != stealing ? {top, bottom} : {bottom, top})))
      `COROLLARY(6, its_blocks_are_counted, !has_key[p] || sizes_q[s] == (filled[s] ? rank_of(high, grid) - rank_of(low, grid) + 1'b1 : '0))
      `COROLLARY(6, its_pending_are_counted, !is_held[p] || remains_q[s] == (pending[s] ? rank_of(top, grid) - rank_of(bottom, grid) + 1'b1 : '0))
      `COROLLARY(7, the_counts_fit_the_flags,
                 !is_held[p] || pending[s] == |remains_q[s] && filled[s] == |sizes_q[s] && !(is_loaded && filled[s]) && !(steps && !(pending[s] && filled[s])))
    end

    wire is_uncut = is_cutting && is_due && rank_of(block, grid) >= uncut;
    wire is_whole = has_key[p] && !is_spoiled[p] && !any_full[p];
    logic [3:0] owners, copies;
    logic [RANK_W+2:0] size, remaining;
    place_t count;

    always_comb begin
      {owners, copies} = {queue_owners[p] + 4'(is_uncut), queue_copies[p] + 4'(is_uncut)};
      size = (RANK_W + 3)'($signed(queued[p])) + (is_current ? uncut_q : '0);
      remaining = queued_pending[p] + (is_current ? uncut_q : '0);
      for (int s = 0; s < SMS; s++) begin
        {owners, copies} = {owners + 4'(owns[s]), copies + 4'(offers[s])};
        size += sizes_q[s];
        remaining += remains_q[s];
      end
      count = '0;
      for (int k = 0; k < K; k++) count |= holder[k] ? `MODEL.count_q[k] : '0;
    end

    `COROLLARY(5, it_has_a_grid, !has_key[p] ? !is_held[p] : is_inside('0, grid))
    `COROLLARY(6, the_block_has_one_owner, !is_whole || owners == 4'(is_due))
    `COROLLARY(6, the_block_is_pending_once, (holder & followed) == 0 || copies == 4'(is_left))

    always_ff @(posedge proof.clk_i)
      if (is_renewed) {blocks_q, left_q} <= {2{cut ? heads_blocks : blocks_q}};
      else if (is_current && `RANGES.deliver_q) left_q <= left_q - 1'b1;

    `COROLLARY(6, its_grid_is_counted, !has_key[p] || blocks_q == blocks)
    `COROLLARY(7, what_is_left_is_counted, !is_held[p] || left_q == (|(holder & `MODEL.waiting_q) ? blocks - rank_of(count, grid) : '0))
    `COROLLARY(8, a_kernel_waits_for_those_left, !is_held[p] || |left_q == |(holder & `MODEL.waiting_q))
    `COROLLARY(8, all_blocks_have_owners, !is_whole || size == blocks_q)
    `COROLLARY(8, the_rest_are_pending, !is_held[p] || remaining == left_q)
  end
endmodule
