// One SM's steal queues. A tag for each word of the RAM says whether it is the followed block, and in each plan
// at most one entry has that. All the copies' lemmas are one question to a solver.
`include "lemmas.svh"

module queue_model #(
    parameter DEPTH = 1,
    parameter BW = 1,
    parameter AW = DEPTH > 1 ? $clog2(DEPTH) : 1,
    parameter CW = $clog2(DEPTH + 1)
) (
    input logic [BW-1:0] block, entry,
    input logic [2**(AW+1)-1:0] equals,  // the words that are the block
    input logic [AW:0] address,
    input logic [1:0][AW-1:0] fronts,  // these are {other, current}
    input logic [1:0][CW-1:0] sizes, pendings,
    input logic takes, robs, pushes, fetch, fetched, store,
    input logic arrives, is_it,  // the block of a push is delivered, and is the followed one
    input logic stores_it, was_it_q,
    input logic [1:0] is_cut, is_backward, is_renewed,
    output logic awaits, is_robbed,  // from a push until it arrives; the entry being fetched is stolen
    output logic [1:0] has_entries, has_pending, is_overrun, owns, offers,
    output logic [1:0] shows_a_block, shows_it  // as range_model's
);
  localparam SLOTS = 2 ** AW;
  wire plan = dispatch_ranges.plan, travels = fetch || fetched;
  wire [AW-1:0] slot = address[AW-1:0];
  logic [2*SLOTS-1:0] known, tags, addressed;

  assign addressed = (2 * SLOTS)'(1) << address;

  always_ff @(posedge proof.clk_i) begin
    if (arrives) {known, tags} <= {known | addressed, is_it ? tags | addressed : tags & ~addressed};
    if (takes || robs) is_robbed <= robs;
    awaits <= pushes || awaits && !arrives;
    if (!proof.rst_ni) {known, awaits} <= '0;
  end

  `COROLLARY(5, events_suit_it,
             $countones({dispatch_ranges.take_plan, takes, robs, pushes, fetch, fetched, awaits, store}) <= 1 && (awaits || !arrives) &&
             (!(takes || robs || pushes) || is_cut[plan] && pushes == (pendings[0] == 0)) && (!arrives || dispatch_ranges.stolen_o))
  `COROLLARY(5, the_tags_are_right, (known & (tags ^ equals) & ~(store ? addressed : '0)) == 0 && (!store || known[address] && tags[address] == was_it_q))
  `COROLLARY(5, a_store_has_its_tag, !store || stores_it == was_it_q)
  `COROLLARY(6, the_address_is_of_the_plan, !awaits || address[AW] == plan)
  `COROLLARY(6, the_entry_has_its_tag, !fetched || tags[address] == (entry == block))

  for (genvar p = 0; p < 2; p++) begin : g_plan
    wire is_current = plan == p, backward = is_backward[p];
    wire [AW-1:0] front = fronts[!is_current];
    wire [CW-1:0] size = sizes[!is_current], pending = pendings[!is_current];
    wire sends = is_current && travels, expects = is_current && awaits;
    logic [AW-1:0] at_q;
    logic owns_q, offers_q, is_overrun_q;

    function automatic logic is_entry(logic [AW-1:0] at);
      return CW'(AW'(at - front)) < size;
    endfunction

    function automatic logic is_pending(logic [AW-1:0] at);
      return CW'(AW'(backward ? at - front : front + AW'(size) + ~at)) < pending;
    endfunction

    wire carries = sends && owns_q && at_q == slot;

    always_ff @(posedge proof.clk_i)
      if (!proof.rst_ni || is_renewed[p] && dispatch_ranges.cut) {owns_q, offers_q, is_overrun_q} <= '0;
      else if (is_renewed[p]) offers_q <= owns_q;
      else if (is_current && pushes && size == DEPTH) is_overrun_q <= 1'b1;
      else if (is_current && arrives && is_it) {owns_q, at_q} <= {1'b1, slot};
      else if (fetched && carries) {owns_q, offers_q} <= {!is_robbed, 1'b0};

    assign {has_entries[p], has_pending[p], is_overrun[p], owns[p], offers[p]} = {size != 0, pending != 0, is_overrun_q, owns_q, offers_q};

    logic [SLOTS-1:0] is_right;
    wire [SLOTS-1:0] its_known = known[p*SLOTS+:SLOTS], its_tags = tags[p*SLOTS+:SLOTS];

    always_comb
      for (int i = 0; i < SLOTS; i++)
        is_right[i] = !(is_entry(AW'(i)) && !(expects && slot == i) || sends && slot == i) || its_known[i] && its_tags[i] == (owns_q && at_q == i);

    wire is_sound = is_cut[p] && !is_overrun_q;

    `COROLLARY(5, it_is_a_queue,
               !is_cut[p] ? !(owns_q || offers_q || is_overrun_q || sends || expects || is_current && store) :
               size <= DEPTH && pending <= size && (!(sends || expects) || address[AW] == p) && (!(expects || is_current && store) || pending == 0) &&
               (!is_overrun_q || size == DEPTH && pending == 0 && !offers_q && !sends))
    `COROLLARY(5, the_right_slot_is_addressed,
               !is_sound || (!expects || size != 0 && slot == (backward ? front : AW'(front + size - 1'b1))) &&
               (!sends || !is_pending(slot) && is_entry(slot) != is_robbed))
    `COROLLARY(5, the_block_is_an_entry,
               !is_sound || (!owns_q || carries || is_entry(at_q) && !(expects && at_q == slot)) && offers_q == (carries || owns_q && is_pending(at_q)))
    `COROLLARY(5, the_block_is_no_other, !is_sound || &is_right)
    `COROLLARY(13, the_plan_suits_it, !(is_renewed[p] && !dispatch_ranges.cut && is_overrun_q) && !(is_current && arrives && is_it && owns_q))

    wire [AW-1:0] shown_slot = fetch ? slot : backward ? front : AW'(front + size - 1'b1);
    (* heddle_cut *) wire shown = is_current && is_cut[p] && (fetched ? entry == block : shows_a_block[p] && equals[{1'(p), shown_slot}]);
    (* heddle_cut *) wire gives_it = is_current && fetched && entry == block;
    assign {shows_a_block[p], shows_it[p]} = {is_cut[p] && (sends || pending != 0), shown};

    `COROLLARY(7, what_it_shows_is_offered, offers_q || !shown)
    `COROLLARY(7, what_it_gives_is_known, gives_it == (fetched && carries) && (!gives_it || offers_q))
    `COROLLARY(7, an_offer_is_pending, !offers_q || owns_q && shows_a_block[p])
  end
endmodule
