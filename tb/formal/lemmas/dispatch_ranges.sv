// Each block in transit goes to an SM that is still ready, and arrives before the head changes.
`include "lemmas.svh"

module dispatch_ranges_lemmas #(
    parameter SMS = 1,
    parameter SM_BITS = 7
) (
    input logic [SMS-1:0] awaiting_q, read_to_q, select_to_q, deliver_to_q, pending,
    input logic [SM_BITS-1:0] read_sm_q, select_sm_q, deliver_sm_q,
    input logic search, stealing, read_q, select_q, deliver_q, cutting, take_plan, has_head_i, unfinished_o
);
  function automatic logic names(logic is_full, logic [SMS-1:0] to, logic [SM_BITS-1:0] sm);
    return is_full ? 32'(sm) < SMS && to == SMS'(1) << sm : to == 0 && sm == 0;
  endfunction

  wire [5:0] change = sharing_core.u_queue.change_q;

  always_comb begin
    the_first_stage_names_an_sm : assert (names(search || read_q, read_to_q, read_sm_q));
    the_second_names_one : assert (names(select_q, select_to_q, select_sm_q));
    the_third_names_one : assert (names(deliver_q, deliver_to_q, deliver_sm_q));
    they_differ : assert ((read_to_q & select_to_q | read_to_q & deliver_to_q | select_to_q & deliver_to_q) == 0);
    they_stay_ready : assert ((awaiting_q & ~`MODEL.promised_q) == 0);
    a_stolen_block_travels_alone : assert (stealing ? `ONE_HOT({search, read_q, select_q, deliver_q}) && !cutting : !search);
    a_change_drains_the_stages :
    assert (!(|change && cutting || |change[5:1] && search || |change[5:2] && read_q || |change[5:3] && select_q ||
              |change[5:4] && deliver_q));
    a_plan_is_taken_at_rest : assert (!take_plan || !(search || read_q || select_q || deliver_q));
  end

  // That the ranges tile the grid takes division, which is beyond a solver at a GPU's size.
  if (1) begin : claims
    always_comb
      the_ranges_end_with_the_grid :
      (* heddle_given *) assert (unfinished_o == |(`MODEL.waiting_q & sharing_core.u_queue.head_q));
  end
endmodule

bind dispatch_ranges dispatch_ranges_lemmas #(SMS, SM_BITS) lemmas (.*);
