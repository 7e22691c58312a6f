// The queue holds the kernels that have blocks left, as they were launched, and passes the oldest only so
// often.
`include "lemmas.svh"

module kernel_queue_lemmas #(
    parameter K = 1,
    parameter BW = 1,
    parameter ALONE = 1
) (
    input logic [K-1:0] waiting_q, displaced_q, cooperative_q, head_q, next_q, oldest,
    input logic [$clog2(K)-1:0] next_head_o,
    input logic [BW-1:0] next_grid_q,
    input logic [5:0] change_q,
    input logic [3:0] passed_q,
    input logic has_head_o, head_ends, open_o, rested_q, shared_q, empty_i, unfinished_i, valid_i
);
  wire [K-1:0] waiting = `MODEL.waiting_q, head = head_ends ? '0 : head_q;
  wire changing = |change_q, ends_out_of_turn = head_ends && ~|(head_q & oldest);
  wire [4:0] overtakes = `CHECKS.overtakes_q;

  (* heddle_cut *) wire [2:0] cuts = {empty_i, unfinished_i, valid_i};

  always_comb begin
    the_head_has_blocks_left : assert (!has_head_o || unfinished_i == |(waiting & head_q));
    the_same_kernels_wait : assert (waiting == (waiting_q & ~head_q | head) && (waiting & ~`MODEL.known_q) == 0);
    a_head_ends_at_once : assert (!head_ends || `MODEL.served_q == head_q);
    a_change_stops_the_picks : assert (!(changing && open_o) && !(change_q[5] && head_ends));
    if (changing) the_next_head_waits : assert (`ONE_HOT(next_q) && |(next_q & waiting_q & ~head_q) && ~|(head_q & cooperative_q));
    if (|change_q[5:1]) it_has_a_number : assert (next_q == K'(1) << next_head_o);
    if (rested_q) rest_is_complete : assert (waiting_q == 0 && empty_i && !changing);
    if (ALONE && !shared_q) a_kernel_is_alone : assert (waiting_q == head_q && (head_q & ~`MODEL.latest_q) == 0 && !changing);
    if (`MODEL.known_q == 0) nothing_has_happened : assert (rested_q && (!ALONE || !shared_q));
    a_cooperative_kernel_stays : assert ((`CHECKS.half_placed_q & ~(head & cooperative_q)) == 0);
    the_same_are_cooperative : assert (((cooperative_q ^ `CHECKS.cooperative_q) & waiting_q) == 0);

    // Once it has passed the oldest eight times, only a change that is under way can do so again.
    overtakes_are_counted :
    assert (passed_q < 8 ? overtakes == 5'(passed_q) + 5'(ends_out_of_turn)
                         : passed_q == 8 && 6'(overtakes) + 6'(|(head & ~oldest)) + 6'(changing && ~|(next_q & oldest)) <= 10);
    if (waiting_q == 0 || head_ends && !ends_out_of_turn) none_is_passed : assert (passed_q == 0);
  end

  logic same_order;
  always_comb begin
    same_order = 1'b1;
    for (int i = 0; i < K; i++)
      for (int j = 0; j < i; j++)
        same_order &= !(waiting_q[i] && waiting_q[j]) ||
            {`CHECKS.older_q[i][j], !`CHECKS.older_q[j][i]} == {2{kernel_queue.u_order.by_age[(i-j-1)*K+i]}};
    the_ages_agree : assert (same_order);
  end

  `COROLLARY(11, the_same_is_oldest, head_ends || oldest == (`CHECKS.oldest & waiting))
  `COROLLARY(11, the_head_is_served, `MODEL.serves == (valid_i ? head_q : '0))

  for (genvar k = 0; k < K; k++) begin : g_kernel
    always_comb
      if (waiting[k])
        its_launch_is_kept :
        assert (kernel_queue.grids_q[k] == `MODEL.grid_q[k] && (head_q[k] || displaced_q[k] || `MODEL.count_q[k] == 0) &&
                !(|change_q[5:2] && next_q[k] && next_grid_q != `MODEL.grid_q[k]));
  end
endmodule

bind kernel_queue kernel_queue_lemmas #(K, BW, ALONE) lemmas (.*);
