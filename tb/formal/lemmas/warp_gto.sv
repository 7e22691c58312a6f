// gto is greedy, and then takes the oldest. Two warps of a slot, freely chosen, stand for all.
module warp_gto_lemmas
  import port::*;
(
    input logic clk_i, rst_ni,
    input logic [WARPS-1:0] launched, eligible, issue_o, last,
    input logic [WARPS*WARPS-1:0] by_age
);
  `include "warp_slots.vh"

  logic [WARPS-1:0] a, b, slot;
  two_of_a_group #(WARPS, SLOTS) chosen (.clk_i, .rst_ni, .a_o(a), .b_o(b), .group_o(slot));

  logic a_is_older_q, b_was_last_q, a_is_ahead;
  always_ff @(posedge clk_i) begin
    if (|(launched & (a | b))) a_is_older_q <= |(launched & b);
    if (|(launched & b | issue_o & slot)) b_was_last_q <= |(issue_o & b);
  end

  wire a_lives = |(`MODEL.live_q & a), b_lives = |(`MODEL.live_q & b);

  always_comb begin
    a_is_ahead = 1'b0;
    for (int i = 0; i < WARPS; i++)
      for (int j = i % SLOTS; j < i; j += SLOTS) a_is_ahead |= by_age[((i-j)/SLOTS-1)*WARPS+i] ? b[i] && a[j] : a[i] && b[j];
    if (a_lives && b_lives) age_is_launch_order : assert (a_is_ahead == a_is_older_q);
    if (b_lives) the_last_is_known : assert (b_was_last_q == |(last & b));
  end

`ifdef BUILT_IN
  if (WARPS > SLOTS) begin : claims
    wire overtakes = |(eligible & a) && a_is_older_q && |(issue_o & b);

    always_comb begin
      the_last_warp_goes_on : assert (!(b_was_last_q && |(eligible & b)) || |(issue_o & b));
      only_the_last_overtakes : assert (!overtakes || b_was_last_q);
      the_last_overtakes : cover (overtakes);
    end
  end
`endif
endmodule

bind warp_gto warp_gto_lemmas lemmas (.*);
