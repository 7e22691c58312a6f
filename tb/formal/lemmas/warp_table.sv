// The barriers' tables say what the port's rules remember, in another form.
`include "lemmas.svh"

module warp_table_lemmas
  import port::*;
#(
    parameter BARRIERS = 16,
    parameter BITS = 4
) (
    input logic clk_i,
    input logic rst_ni,
    input logic [WARPS-1:0] waiting_o,
    input logic [BITS*WARPS-1:0] barrier_of,
    input logic complete_o
);
  `define RULES proof.checks.rules
  wire check_due = `RULES.check_due_q, is_open = `RULES.is_open_q;
  wire [4:0] check_block = `RULES.check_block_q, open_block = `RULES.open_block_q;
  wire [5:0] check_barrier = `RULES.check_barrier_q, check_warps = `RULES.check_warps_q;
  wire [BARRIERS-1:0] counting = `RULES.counting_q, owned = proof.promises.owned_q;
  wire [BARRIERS-1:0][4:0] owner = proof.promises.owner_q;
  wire [BARRIERS-1:0][7:0] arrived = `RULES.arrived_q;
  wire [BARRIERS-1:0][WARPS-1:0] waiters = `RULES.waiters_q;
  wire [BLOCKS-1:0][7:0] size = `RULES.block_size_q, whole = `RULES.whole_q;
  wire [BLOCKS-1:0] has_whole = `RULES.has_whole_q;
  wire completes = `RULES.completes;
  `undef RULES

  (* heddle_cut *) wire [1:0] completions = {complete_o, completes};

  // A count has no reset, and means nothing until a launch has cleared it.
  logic [BARRIERS-1:0] cleared_q = '0;
  always_ff @(posedge clk_i) if (rst_ni) cleared_q <= cleared_q | warp_table.barriers.clear_i;

  wire checks_open_block = is_open && open_block == check_block;
  wire arrival = warp_table.barriers.arrival_q, may_complete = warp_table.barriers.may_complete_q;

  // The block whose last warp has just left has given up its barriers already.
  wire checks_dead_block = check_due && !arrival && size[check_block] == 0 && !checks_open_block &&
                           !owned[check_barrier];

  // An exit checks a barrier even as that completes, where the rules do not.
  wire [BITS-1:0] checked = warp_table.barriers.barrier_o;
  logic [WARPS-1:0] at_checked;

  always_comb begin
    at_checked = '1;
    for (int p = 0; p < BITS; p++) at_checked &= checked[p] ? barrier_of[p*WARPS+:WARPS] : ~barrier_of[p*WARPS+:WARPS];
    only_cleared_barriers_are_used : assert (((owned | counting) & ~cleared_q) == 0);
    the_same_blocks_wait : assert (warp_table.barriers.has_whole_q == has_whole);
    the_same_block_is_open : assert (is_open ? 32'(open_block) < BLOCKS && 5'(warp_table.sizes.open_block_q) == open_block : warp_table.sizes.open_warps_q == 0);
    the_same_check_is_due : assert (check_due ? may_complete == (check_warps != 0 || !checks_open_block) : !arrival);
    if (check_due) begin
      the_same_barrier_is_checked :
      assert (6'(warp_table.barriers.barrier_o) == check_barrier && 5'(warp_table.barriers.block_o) == check_block && 32'(check_block) < BLOCKS &&
              32'(check_barrier) < BARRIERS && warp_table.barriers.checked_q == BARRIERS'(1) << check_barrier);
      only_an_arrival_has_a_count : assert (check_warps <= (arrival ? 32 : 0));
      a_checked_barrier_is_in_use : assert (counting[check_barrier] && (checks_dead_block || owned[check_barrier] && owner[check_barrier] == check_block));
      if (has_whole[check_block]) whole_is_told_apart : assert (warp_table.barriers.is_whole_q == (whole[check_block] == 8'(check_barrier)));
    end
    if (may_complete && !check_due)
      a_needless_check_finds_nothing :
      assert (32'(checked) < BARRIERS && warp_table.barriers.checked_q == BARRIERS'(1) << checked && !counting[checked] &&
              !has_whole[warp_table.barriers.block_o] && (waiting_o & at_checked) == 0);
    if (may_complete && check_due)
      as_many_are_needed : assert (8'(warp_table.barriers.needed_q) + 8'(arrival) == (check_warps != 0 ? 8'(check_warps) : size[check_block]));
  end

  for (genvar b = 0; b < BLOCKS; b++) begin : g_block
    localparam W = $bits(warp_table.sizes.open_warps_q);
    wire [BITS-1:0] barrier = warp_table.barriers.whole_q[b];

    always_comb begin
      if (is_open && open_block == b)
        the_open_block_is_counted : assert (size[b] <= (WARPS < 32 ? WARPS : 31) && warp_table.sizes.open_warps_q == W'(size[b]));
      else if (size[b] != 0) its_warps_are_counted : assert (8'(warp_table.sizes.others_q[b]) + 8'd1 == size[b]);
      if (has_whole[b])
        it_waits_at_its_own_barrier :
        assert (whole[b] == 8'(barrier) && whole[b] < BARRIERS && counting[barrier] &&
                (owned[barrier] && owner[barrier] == b || checks_dead_block && check_block == b && check_barrier == 6'(barrier)));
    end
  end

  for (genvar b = 0; b < BARRIERS; b++) begin : g_barrier
    logic [4:0] count;
    wire [7:0] earlier = counting[b] ? arrived[b] - 8'(arrival && check_barrier == b) : 8'd0;

    always_comb begin
      for (int p = 0; p < 5; p++) count[p] = warp_table.barriers.counts[p*BARRIERS+b];
      if (cleared_q[b]) its_arrivals_are_counted : assert ((!counting[b] || arrived[b] inside {[1:63]}) && count == (earlier > 31 ? 5'd31 : earlier[4:0]));
    end
  end

  for (genvar w = 0; w < WARPS; w++) begin : g_warp
    logic [BITS-1:0] tag;
    logic [BARRIERS-1:0] waits_at;

    always_comb begin
      for (int p = 0; p < BITS; p++) tag[p] = barrier_of[p*WARPS+w];
      for (int b = 0; b < BARRIERS; b++) waits_at[b] = waiters[b][w];
      it_is_tagged_with_its_barrier : assert (waits_at == BARRIERS'(waiting_o[w]) << tag);
    end
  end

  `COROLLARY(1, the_same_barriers_complete, completes == (complete_o && check_due))
endmodule

bind warp_table warp_table_lemmas #(BARRIERS, BITS) lemmas (.*);
