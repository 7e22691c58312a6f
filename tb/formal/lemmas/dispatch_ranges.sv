// Each block in transit goes to an SM that is still ready, and arrives before the head changes.
`include "lemmas.svh"

module dispatch_ranges_lemmas #(
    parameter FLIP = 0,
    parameter QUEUE = 0,
    parameter SMS = 1,
    parameter XW = 1,
    parameter YW = 1,
    parameter SM_BITS = 7
) (
    input logic [SMS-1:0] offered_q, read_to_q, select_to_q, pick_o, room_i, range_pending, queue_pending,
    input logic [SM_BITS-1:0] read_sm_q, select_sm_q, deliver_sm_q, pick_sm,
    input logic search, stealing, read_q, select_q, deliver_q, cutting, take_plan, picking_o, unfinished_o
);
  function automatic logic names(logic is_full, logic [SMS-1:0] to, logic [SM_BITS-1:0] sm);
    return is_full ? 32'(sm) < SMS && to == SMS'(1) << sm : to == 0 && sm == 0;
  endfunction

  wire [5:0] change = sharing_core.u_queue.change_q;
  wire [SMS-1:0] deliver_to = `MODEL.delivered, awaiting = read_to_q | select_to_q | deliver_to;

  always_comb begin
    the_first_stage_names_an_sm : assert (names(read_q, read_to_q, read_sm_q));
    the_second_names_one : assert (names(select_q, select_to_q, select_sm_q));
    the_third_names_one : assert (deliver_q ? 32'(deliver_sm_q) < SMS : deliver_sm_q == 0);
    they_differ : assert ((read_to_q & select_to_q | read_to_q & deliver_to | select_to_q & deliver_to) == 0);
    they_are_awaited : assert (awaiting == sharing_core.u_ledger.lemmas.awaiting_q);
    they_stay_ready : assert ((awaiting & ~`MODEL.promised_q) == 0);
    they_are_not_offered : assert (stealing || (offered_q & awaiting) == 0);
    if (!(read_q || select_q || deliver_q)) no_offer_is_missing : assert (offered_q == (room_i & (range_pending | queue_pending)));
    a_stolen_block_travels_alone : assert (stealing ? `ONE_HOT({search, read_q, select_q, deliver_q}) && !cutting : !search);
    a_change_drains_the_stages :
    assert (!(|change && cutting || |change[5:1] && search || |change[5:2] && read_q || |change[5:3] && select_q ||
              |change[5:4] && deliver_q));
    the_table_keeps_step :
    assert ((!dispatch_ranges.u_table.select_q || select_q && dispatch_ranges.u_table.select_steal_q == stealing) &&
            (!dispatch_ranges.u_table.step_q || deliver_q && dispatch_ranges.u_table.step_steal_q == stealing));
    a_plan_is_taken_at_rest : assert (!take_plan || !(search || read_q || select_q || deliver_q));
  end

  `COROLLARY(13, a_delivered_block_is_held, `MODEL.served_q == 0 || !sharing_core.empty)
  `COROLLARY(1, a_pick_names_an_sm, names(picking_o, pick_o, pick_sm))

  if (QUEUE > 0) begin : g_steal
    wire [SMS-1:0] thief = dispatch_ranges.g_steal.thief;

    always_comb if (stealing && !search) the_block_goes_to_the_thief : assert (awaiting == thief);

    always_comb
      if (search) begin
        the_thief_is_an_sm : assert (names(1'b1, thief, dispatch_ranges.g_steal.thief_sm));
        the_thief_is_ready : assert ((thief & ~`MODEL.promised_q) == 0);
        if (!sharing_core.u_queue.shared_q) the_thief_has_room : assert ((thief & ~room_i) == 0);
        the_thief_has_a_place : assert ((thief & ~sharing_core.u_ledger.lemmas.has_a_place) == 0);
      end

    for (genvar r = 0; r < 4; r++) begin : g_resource
      always_comb if (search && |(thief & `MODEL.followed)) the_thief_has_enough : assert (sharing_core.u_ledger.lemmas.has_enough[r]);
    end
  end

  range_contents #(FLIP, QUEUE, SMS, XW, YW) contents ();

  wire goes_on = cutting || search || read_q || select_q || |(dispatch_ranges.next_range_pending | dispatch_ranges.next_queue_pending);
  assign `MODEL.ends_the_grid = !goes_on;
  `COROLLARY(9, the_last_block_ends_it, !unfinished_o || (`MODEL.is_last ? !goes_on && !picking_o : goes_on))
endmodule

bind dispatch_ranges dispatch_ranges_lemmas #(FLIP, QUEUE, SMS, XW, YW, SM_BITS) lemmas (.*);
