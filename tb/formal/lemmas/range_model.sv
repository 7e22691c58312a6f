// A model of one SM's range in one plan, which takes a step in one cycle. It knows with two flags whether the
// followed block is in the range, and whether it is pending. All the copies' lemmas are one question to a solver.
`include "lemmas.svh"

module range_model #(
    parameter XW = 1,
    parameter YW = 1
) (
    input logic [XW+2*YW-1:0] grid,
    input logic is_due,  // the followed block is of that grid
    input logic renews, clears,  // a kernel takes the plan, and cuts it too
    input logic is_loading, loads, covers,  // one of the plan's ranges is loaded; it is this; the block is in it
    input logic selects, steps,  // those stages of range_table have this range
    output logic filled, pending, started, backward,  // the last is of a range that has started
    output logic [XW+2*YW-1:0] low, high, cursor,
    output logic owns, offers,
    output logic shows_it  // a pending block, chosen with no regard to the followed one, is that
);
  `include "places.svh"
  `define TABLE dispatch_ranges.u_table

  wire place_t block = `CHECKS.block_q, taken = `TABLE.block_o, limit = `TABLE.limit_q;
  wire place_t bottom = started && !backward ? cursor : low, top = started && backward ? cursor : high;
  wire steals = `TABLE.step_steal_q, descends = steals != `TABLE.backward_i, drains = taken == limit;
  wire place_t stepped = descends ? `TABLE.below : `TABLE.above;

  // How each word lies to the followed block is kept beside it, so that most lemmas compare nothing.
  typedef struct packed {logic at_most, at_least;} order_t;
  order_t low_is, high_is, cursor_is;

  function automatic order_t order_of(place_t word);
    return {word <= block, block <= word};
  endfunction

  wire order_t bottom_is = started && !backward ? cursor_is : low_is, top_is = started && backward ? cursor_is : high_is;
  wire order_t stepped_is = order_of(stepped);

  always_ff @(posedge proof.clk_i) begin
    if (loads) {low, high, low_is, high_is} <= {`TABLE.load_low_i, `TABLE.load_high_i, order_of(`TABLE.load_low_i), order_of(`TABLE.load_high_i)};
    else if (steps && !steals) {cursor, cursor_is, backward} <= {stepped, stepped_is, descends};
    else if (steps && descends) {high, high_is} <= {stepped, stepped_is};
    else if (steps) {low, low_is} <= {stepped, stepped_is};

    if (!proof.rst_ni || clears) {filled, pending, started, owns, offers} <= '0;
    else if (renews) {pending, started, offers} <= {filled, 1'b0, owns};
    else if (loads) {filled, pending, started, owns, offers} <= {3'b110, covers, covers};
    else if (steps) begin
      {filled, pending, started} <= {!(steals && drains && !started), !drains, started || !steals};
      if (taken == block) {owns, offers} <= {owns && !steals, 1'b0};
    end
  end

  // ---- What the table does to it

  `COROLLARY(5, events_suit_it,
             $countones({`TABLE.take_plan_i, loads, selects, steps}) <= 1 && (!loads || is_loading && !filled) &&
             (!(selects || steps) || pending && (!started || backward == `TABLE.backward_i)) && (!selects || `TABLE.select_started_q == started))
  `COROLLARY(5, select_has_it, !selects || {`TABLE.low_q, `TABLE.high_q} == {low, high} && (!started || `TABLE.cursor_q == cursor))
  `COROLLARY(5, a_step_has_its_ends, !steps || {taken, limit} == (descends ? {top, bottom} : {bottom, top}))

  // A step leads to the next block of the range, if there is one, and passes no other.
  wire has_next = steps && (!drains || steals && started);
  `COROLLARY(6, a_step_stays_within,
             (!steps || drains == (bottom == top)) &&
             (!has_next || is_inside(stepped, grid) && (descends ? (drains ? low <= stepped : bottom <= stepped) && stepped < top
                                                                 : (drains ? stepped <= high : stepped <= top) && bottom < stepped)))
  `COROLLARY(6, a_step_takes_an_end, !steps || order_of(taken) == (descends ? top_is : bottom_is) && order_of(limit) == (descends ? bottom_is : top_is))
  `COROLLARY(7, a_step_passes_no_block,
             (!steps || (descends ? |top_is && &top_is == (taken == block) : |bottom_is && &bottom_is == (taken == block)) && (!drains || top_is == bottom_is)) &&
             (!(has_next && is_due) || (descends ? stepped_is.at_least != top_is.at_most : stepped_is.at_most != bottom_is.at_least)))

  // ---- What it keeps true

  `COROLLARY(5, its_flags_agree, (filled || !pending && !owns) && (!offers || owns && pending))
  `COROLLARY(5, it_is_inside, (!filled || is_inside(low, grid) && is_inside(high, grid)) && (!(pending && started) || is_inside(cursor, grid)))
  `COROLLARY(5, it_is_in_order, (!filled || low <= high) && (!(pending && started) || (backward ? low <= cursor && cursor < high : low < cursor && cursor <= high)))
  `COROLLARY(5, its_orders_are_right, (!filled || {low_is, high_is} == {order_of(low), order_of(high)}) && (!started || cursor_is == order_of(cursor)))
  `COROLLARY(5, it_owns_what_it_spans, owns == (filled && is_due && low_is.at_most && high_is.at_least))
  `COROLLARY(5, it_offers_what_is_pending, offers == (pending && is_due && bottom_is.at_most && top_is.at_least))

  (* heddle_cut *) wire shown = pending && bottom == block;
  assign shows_it = shown;
  `COROLLARY(9, its_ends_are_offered, offers || !(shown || steps && taken == block))
endmodule
