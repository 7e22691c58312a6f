// The accounts have what the SMs hold or await, a cycle late. Every SM's blocks are counted here, and the
// followed SM's other resources.
`include "lemmas.svh"

module sm_ledger_lemmas
  import port::*;
#(
    parameter NW = 1,
    parameter CW = 1
) (
    input logic clk_i, rst_ni, start_i, ask_i,
    input logic [SMS-1:0] pick_i, done_i, picked_o, done_q, fits_o,
    input logic [NW-1:0] need_o, wanted_i, taken, returned, traded,
    input logic [SMS*CW-1:0] places_o
);
  `include "sm_needs.vh"
  localparam K = $bits(`MODEL.waiting_q);
  localparam int AT[5] = '{SHARED_AT, REGISTERS_AT, WARPS_AT, BARRIERS_AT, BLOCKS_AT};
  localparam int CAPACITY[4] = '{SM_SHARED, SM_REGISTERS, SM_WARPS, SM_BARRIERS};

  wire [SMS-1:0] followed = `MODEL.followed;
  wire [K-1:0] known = `MODEL.known_q;
  (* heddle_cut *) wire [2*SMS-1:0] cuts = {pick_i, fits_o};
  (* heddle_cut *) wire is_picked = |(pick_i & followed);

  (* heddle_cut *) wire [NW-1:0] finished = sm_ledger.u_needs.finished, difference = sm_ledger.u_needs.minus(finished, need_o);
  `COROLLARY(1, it_subtracts, difference == `HEDDLE_EACH_NEED(finished, -, need_o))

  // A copy of the followed SM's account.
  logic [SMS-1:0] awaiting_q;
  logic awaits_q, was_picked_q, was_done_q, fits;
  logic [NW-1:0] free;

  always_ff @(posedge clk_i) begin
    awaiting_q <= rst_ni ? (awaiting_q | pick_i) & ~`MODEL.delivered : '0;
    awaits_q <= rst_ni && (awaits_q || is_picked) && !`MODEL.gets_one;
    {was_picked_q, was_done_q} <= rst_ni ? {is_picked, `MODEL.loses_one} : '0;
  end

  wire [NW-1:0] change = !was_done_q ? taken : was_picked_q ? traded : returned;
  localparam [NW-1:0] EMPTY = {CW'(SM_BLOCKS), BARRIERS_W'(SM_BARRIERS), WARPS_W'(SM_WARPS), REGISTERS_W'(SM_REGISTERS), SHARED_W'(SM_SHARED)};

  always_ff @(posedge clk_i)
    if (!rst_ni) free <= EMPTY;
    else if (was_picked_q || was_done_q) free <= `HEDDLE_EACH_NEED(free, +, change);

  assign fits = ask_i && &`HEDDLE_EACH_NEED(free, >=, wanted_i);

  logic [SMS-1:0] has_a_place;  // for a block of the head, counting every pick so far
  logic [3:0] has_enough;  // the followed SM, likewise

  always_comb begin
    the_copy_is_told_the_same : assert ({awaits_q, was_picked_q, was_done_q} == {|(awaiting_q & followed), |(picked_o & followed), |(done_q & followed)});
    if (known != 0) a_block_takes_one_place : assert (need_o[BLOCKS_AT+:CW] == 1 && taken[BLOCKS_AT+:CW] == '1);
    if (done_q != 0) a_block_returns_one_place : assert (returned[BLOCKS_AT+:CW] == 1 && traded[BLOCKS_AT+:CW] == 0);
    if (picked_o != 0) a_pick_was_of_the_head : assert (u_queue.has_head_o);
    if (!u_queue.was_busy_q[0]) the_ledger_rests : assert ((picked_o | done_q) == 0);
    if (followed == 0) no_sm_is_followed : assert (`MODEL.followed_blocks_q == 0);
  end

  `COROLLARY(12, only_a_pick_is_delivered, (`MODEL.delivered & ~(awaiting_q | pick_i) | pick_i & awaiting_q) == 0)
  `COROLLARY(12, a_start_finds_none_awaited, !start_i || awaiting_q == 0)
  `COROLLARY(13, the_followed_sm_is_picked_first, (!`MODEL.gets_one || awaits_q || is_picked) && !(awaits_q && is_picked))
  `COROLLARY(13, the_copy_says_the_same, ~|(fits_o & followed) || fits)
  `COROLLARY(13, the_followed_sm_has_a_place,
             7'(`MODEL.followed_blocks_q) + 7'(awaits_q) + 7'(|(has_a_place & followed)) <= SM_BLOCKS)
  `COROLLARY(14, a_fit_has_a_place, wanted_i[BLOCKS_AT+:CW] == 0 || (fits_o & ~picked_o & ~has_a_place) == 0)
  `COROLLARY(17, a_pick_has_a_place, (pick_i & ~has_a_place) == 0)
  `COROLLARY(17, a_pick_has_enough, !is_picked || &has_enough)

  for (genvar s = 0; s < SMS; s++) begin : g_sm
    wire [7:0] count = 8'(`MODEL.blocks[s]) + 8'(awaiting_q[s]);
    (* heddle_cut *) wire is_below = count < SM_BLOCKS;
    assign has_a_place[s] = is_below;

    wire [NW-1:0] had = sm_ledger.g_sm[s].u_account.free_o;

    always_comb begin
      its_blocks_are_counted :
      assert (8'(places_o[s*CW+:CW]) + count + 8'(done_q[s]) == 8'(SM_BLOCKS) + 8'(picked_o[s]) && count <= SM_BLOCKS && count + 8'(done_q[s]) >= 8'(picked_o[s]) &&
              (!followed[s] || `MODEL.blocks[s] == `MODEL.followed_blocks_q));
      if (followed[s]) the_copy_is_of_it : assert (had == free);
    end
    `COROLLARY(11, the_copy_fits_as_well, !followed[s] || fits_o[s] == fits)
  end

  for (genvar r = 0; r < 4; r++) begin : g_resource
    localparam W = AT[r+1] - AT[r];
    wire [W:0] need = {1'b0, need_o[AT[r]+:W]}, used = `MODEL.g_resource[r].used_q;
    wire [W:0] freed = {1'b0, `MODEL.g_resource[r].returned};
    logic [W:0] booked_q, settled_q;  // what is used or awaited; and that, a cycle ago
    logic same_needs;

    wire [W:0] with_need = booked_q + need;
    (* heddle_cut *) wire is_enough = with_need <= CAPACITY[r];
    assign has_enough[r] = is_enough;

    always_ff @(posedge clk_i) begin
      booked_q  <= !rst_ni ? '0 : (is_picked ? with_need : booked_q) - (`MODEL.loses_one ? freed : '0);
      settled_q <= !rst_ni ? '0 : booked_q;
    end

    always_comb begin
      same_needs = 1'b1;
      for (int k = 0; k < K; k++)
        same_needs &= !known[k] || `MODEL.g_resource[r].need_q[k] <= CAPACITY[r] && sm_ledger.u_needs.needs_q[k][AT[r]+:W] == `MODEL.g_resource[r].need_q[k] &&
            (!u_queue.head_q[k] || need[W-1:0] == `MODEL.g_resource[r].need_q[k]);

      the_needs_are_kept : assert (same_needs);
      if (known != 0) a_pick_takes_the_need : assert (taken[AT[r]+:W] == W'(-need));
      the_booked_is_used_or_awaited : assert (booked_q == (awaits_q ? used + need : used) && used <= booked_q);
      if (`MODEL.followed_blocks_q == 0) nothing_is_used : assert (used == 0);
      it_is_never_too_much : assert (booked_q <= CAPACITY[r] && settled_q <= CAPACITY[r]);
      only_a_pick_adds_to_it : assert (was_picked_q || booked_q <= settled_q);
      the_change_settles_it : assert (was_picked_q || was_done_q ? W'(booked_q) + change[AT[r]+:W] == W'(settled_q) : booked_q == settled_q);
      the_rest_is_free : assert (free[AT[r]+:W] + W'(settled_q) == W'(CAPACITY[r]));
    end

    `COROLLARY(13, the_need_is_taken, !proof.out.valid || `MODEL.g_resource[r].taken == need[W-1:0])
    `COROLLARY(13, the_same_is_returned, done_i == 0 || finished[AT[r]+:W] == freed[W-1:0])
    `COROLLARY(14, a_fit_has_enough, !fits || was_picked_q || wanted_i[AT[r]+:W] < need[W-1:0] || is_enough)
  end
endmodule

bind sm_ledger sm_ledger_lemmas #(NW, CW) lemmas (.*);
