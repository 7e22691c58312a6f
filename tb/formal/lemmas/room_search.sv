// What is wanted is at least one block's needs, so each SM of a round has room for that one.
`include "lemmas.svh"

module room_search_lemmas
  import port::*;
#(
    parameter NW = 1
) (
    input logic clk_i, start_i, asking_q, dealing_q, dealt, too_much_q,
    input logic [NW-1:0] next_need_i, need_i, wanted_o,
    input logic [SMS-1:0] fits_i, found_q, round_q, next_o
);
  `include "sm_needs.vh"
  localparam int AT[5] = '{SHARED_AT, REGISTERS_AT, WARPS_AT, BARRIERS_AT, BLOCKS_AT};

  wire has_started = `MODEL.known_q != 0, is_probing = !asking_q && !dealing_q;
  wire [SMS-1:0] offered = round_q | next_o | (is_probing ? found_q : '0);
  wire [BLOCKS_W-1:0] blocks = wanted_o[BLOCKS_AT+:BLOCKS_W];
  wire [5:0] level = blocks == 0 ? 6'(2 ** BLOCKS_W) : 6'(blocks);

  always_comb begin
    if (!has_started) nothing_is_offered : assert (found_q == 0 && offered == 0 && is_probing);
    else
      the_level_is_in_range :
      assert (level >= (too_much_q || !dealing_q && round_q != 0 ? 2 : 1) && level <= SM_BLOCKS + 1 && (too_much_q || blocks != 0));
    a_round_is_dealt_whole : assert (!(dealing_q && (asking_q || too_much_q || next_o == 0 && round_q != 0)));
    if (dealt) a_round_ends_with_a_pick : assert (u_queue.was_busy_q[0]);
    if (!dealing_q) the_ledger_is_up_to_date : assert (u_ledger.picked_o == 0);
    if (is_probing && found_q != 0) what_is_found_was_asked_for : assert (!too_much_q && level <= SM_BLOCKS);
  end

  for (genvar s = 0; s < SMS; s++) begin : g_sm
    always_comb if (offered[s]) it_has_a_place : assert (u_ledger.lemmas.has_a_place[s]);
    always_comb if (u_queue.was_busy_q == 0) its_answer_settles : assert (found_q[s] == fits_i[s]);
  end

  for (genvar r = 0; r < 4; r++) begin : g_resource
    localparam W = AT[r+1] - AT[r];
    logic [W:0] at, above;
    logic [W-1:0] need;
    logic is_loaded;
    logic [SM_BLOCKS+1:0][W:0] times;
    logic all_fit, next_fits;

    wire may_rise = has_started && !too_much_q && level <= SM_BLOCKS && !(need_i[AT[r]+:W] > ~wanted_o[AT[r]+:W]);

    function automatic logic is_sound(logic [W:0] multiple);
      return !multiple[W] && multiple[W-1:0] >= need;
    endfunction

    multiples #(W, SM_BLOCKS + 1) table_of (
        .clk_i, .load_i(start_i), .amount_i(next_need_i[AT[r]+:W]), .times_i(level),
        .is_loaded_o(is_loaded), .amount_o(need), .table_o(times), .at_o(at), .above_o(above)
    );

    always_comb begin
      {all_fit, next_fits} = '1;
      for (int n = 1; n <= SM_BLOCKS + 1; n++) begin
        all_fit &= 7'(n) + 7'(too_much_q) > 7'(level) || is_sound(times[n]);
        next_fits &= 6'(n - 1) != level || is_sound(times[n]);
      end
      if (has_started) begin
        the_need_is_the_heads : assert (is_loaded && need == need_i[AT[r]+:W]);
        only_too_much_overflows : assert (all_fit);
      end
      if (|(offered & `MODEL.followed)) it_has_enough : assert (u_ledger.lemmas.has_enough[r]);
    end

    `COROLLARY(4, the_multiple_is_wanted, !has_started || wanted_o[AT[r]+:W] == W'(at))
    `COROLLARY(12, at_least_the_need_is_wanted, !has_started || too_much_q || at >> W == 0 && wanted_o[AT[r]+:W] >= need)
    `COROLLARY(13, the_sum_fits_or_overflows, !may_rise || is_sound(above))
    `COROLLARY(14, the_next_fits_or_overflows, !may_rise || next_fits)
  end
endmodule

bind room_search room_search_lemmas #(NW) lemmas (.*);
