// What the steal queues add to range_contents, whose names these are.
`include "lemmas.svh"

module steal_contents #(
    parameter SMS = 1,
    parameter DEPTH = 1,
    parameter BW = 1
) (
    input logic [BW-1:0] block,
    input logic stealing, take, is_it,
    input logic [1:0] is_held, is_cut, is_backward, is_spoiled, is_renewed,
    output logic [1:0] in_queues,
    output logic [1:0][SMS-1:0] queue_filled, queue_pending, queue_owns, queue_offers, queue_shows_a_block, queue_shows_it
);
  `define STEAL dispatch_ranges.g_steal.u_steal
  localparam WORDS = DEPTH > 1 ? 2 * 2 ** $clog2(DEPTH) : 4;

  wire [SMS-1:0] thief = `STEAL.thief_o, fetch = `STEAL.fetch_q, fetched = `STEAL.fetched_q, store = `STEAL.store_q;
  wire [SMS-1:0] robbable = `STEAL.rob_queue_q ? `STEAL.queue_pending_o : `STEAL.range_pending_i;
  wire is_pushing = stealing && (dispatch_ranges.select_q || dispatch_ranges.deliver_q);
  wire [SMS-1:0] awaits, is_robbed;
  wire [1:0][SMS-1:0] has_entries, has_pending, is_overrun;

  assign in_queues = {|fetch, `STEAL.use_entry_q};

  always_comb begin
    one_queue_is_read : assert (~|(fetch & fetch - 1'b1) && ~|(fetched & fetched - 1'b1) && `STEAL.use_entry_q == |fetched);
    if (!stealing) an_owner_reads_its_own : assert ((fetch & ~dispatch_ranges.select_to_q | fetched & ~`MODEL.delivered) == 0);
    if (stealing) the_thief_has_nothing : assert (`ONE_HOT(thief) && (thief & (`STEAL.queue_pending_o | fetch | fetched)) == 0 && ~|(`STEAL.above_thief_o << 1 & ~`STEAL.above_thief_o));
    if (dispatch_ranges.cutter_busy) a_cut_finds_them_empty : assert ((`STEAL.queue_pending_o | fetch | fetched) == 0);
    if (dispatch_ranges.search) the_victims_have_blocks : assert (`STEAL.victims_q != 0 && (`STEAL.victims_q & ~robbable) == 0);
    if (stealing && dispatch_ranges.read_q) the_victim_has_one : assert (|(dispatch_ranges.source & robbable));
    if (store != 0)
      a_store_is_the_thiefs :
      assert (!(take || stealing || dispatch_ranges.read_q || dispatch_ranges.select_q || dispatch_ranges.deliver_q) && sharing_core.u_queue.head_q != 0);
    if (take && dispatch_ranges.open_i) early_entries_are_kept : assert ((`STEAL.queue_pending_o & ~`STEAL.u_flags.kept) == 0 && &`STEAL.room_i);
    the_models_keep_step : assert (awaits == (is_pushing ? thief : '0) && ((fetch | fetched) & (is_robbed ^ {SMS{stealing}})) == 0);
    if (is_pushing) the_thief_has_an_entry : assert (|(thief & `STEAL.u_flags.filled_q));
  end

  // With this, a queue's lemmas need not look at the others.
  wire stores_it = `STEAL.stolen_q == block;
  logic was_it_q;
  always_ff @(posedge proof.clk_i) was_it_q <= is_it;

  for (genvar s = 0; s < SMS; s++) begin : g_sm
    `define QUEUE `STEAL.g_queue[s].u_queue
    wire [WORDS-1:0] equals;
    wire [1:0] its_entries, its_pending, overrun, owns, offers, shows_a_block, shows_it;

    for (genvar at = 0; at < WORDS; at++) assign equals[at] = `QUEUE.u_ram.words_q[at] == block;

    queue_model #(DEPTH, BW) model (
        .stores_it, .entry(`QUEUE.block_o), .address(`QUEUE.address_q), .fronts({`QUEUE.other_front_q, `QUEUE.front_q}),
        .sizes({`QUEUE.other_size_q, `QUEUE.size_q}), .pendings({`QUEUE.other_pending_q, `QUEUE.pending_q}),
        .takes(`QUEUE.take_i), .robs(`QUEUE.rob_i), .pushes(`QUEUE.push_i), .fetch(fetch[s]), .fetched(fetched[s]), .store(store[s]),
        .arrives(dispatch_ranges.stolen_o && thief[s]), .awaits(awaits[s]), .is_robbed(is_robbed[s]),
        .has_entries(its_entries), .has_pending(its_pending), .is_overrun(overrun), .*
    );

    for (genvar p = 0; p < 2; p++)
      assign {has_entries[p][s], has_pending[p][s], is_overrun[p][s], queue_owns[p][s], queue_offers[p][s], queue_shows_a_block[p][s], queue_shows_it[p][s]} =
          {its_entries[p], its_pending[p], overrun[p], owns[p], offers[p], shows_a_block[p], shows_it[p]};

    `COROLLARY(7, its_entry_is_delivered, !fetched[s] || is_it == (model.g_plan[0].gives_it || model.g_plan[1].gives_it))
  end

  always_comb if (store != 0) the_stolen_block_is_stored : assert (stores_it == was_it_q);

  `COROLLARY(1, a_take_is_one_of_three, dispatch_ranges.cut ? take && !dispatch_ranges.resume : !(take && dispatch_ranges.resume) || dispatch_ranges.swap && range_contents.resumes_its_way)

  for (genvar p = 0; p < 2; p++) begin : g_plan
    wire is_current = dispatch_ranges.plan == p;
    assign queue_filled[p] = is_current ? `STEAL.u_flags.filled_q : `STEAL.u_flags.other_filled_q;
    assign queue_pending[p] = is_current ? `STEAL.queue_pending_o : `STEAL.u_flags.other_pending_q;

    `COROLLARY(4, the_same_have_entries, !is_cut[p] || queue_filled[p] == has_entries[p])
    `COROLLARY(4, the_same_are_pending, !is_held[p] || queue_pending[p] == has_pending[p])
    `COROLLARY(4, an_overrun_spoils_it, is_spoiled[p] || (is_overrun[p] & ~(is_current ? awaits : '0)) == 0)
  end
endmodule
