// The current plan is the head's, and the other is held for the one kernel that is displaced.
`include "lemmas.svh"

module range_plans_lemmas #(
    parameter BW = 1,
    parameter KW = 1
) (
    input logic [BW+7:0] key_q, other_key_q, old_key_q,
    input logic other_held_q, both_held_o, take_o, swap_o, cut_o
);
  localparam K = 2 ** KW;
  wire [K-1:0] displaced = sharing_core.u_queue.displaced_q, head = sharing_core.u_queue.head_q;

  always_comb begin
    one_kernel_is_displaced : assert (other_held_q ? `ONE_HOT(displaced) : displaced == 0);
    if (|sharing_core.u_queue.change_q[5:2])
      the_next_stream_is_ready : assert (range_plans.next_stream_q == range_plans.streams_q[sharing_core.u_queue.next_head_o]);
    a_new_head_takes_it : assert (take_o ? head != 0 && sharing_core.u_queue.change_q == 0 : !cut_o);
    if (|sharing_core.u_queue.change_q && ~|(sharing_core.u_queue.next_q & displaced)) a_plan_is_free : assert (!both_held_o);
  end

  for (genvar k = 0; k < K; k++) begin : g_kernel
    wire [BW+7:0] key = {range_plans.streams_q[k], `MODEL.grid_q[k]};

    always_comb
      its_plan_has_its_key :
      assert ((!head[k] || key_q == key) && (!displaced[k] || (take_o && swap_o ? old_key_q : other_key_q) == key));
  end
endmodule

bind range_plans range_plans_lemmas #(BW, KW) lemmas (.*);
