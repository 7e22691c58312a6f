// A model of range_cutter's work on one axis. It divides carried * side by SMS, a bit at a time, into a share
// and a rest. From side - 1, it then adds the share SMS times and the rest by ones, modulo the side. That ends at
// side - 1 again, having wrapped `carried` times, since all along
//
//     steps * share + rest + value == wraps * side
//
// A solver cannot multiply, but it can check one column of that sum. So the carries between the columns are
// kept in registers. The model ignores an event that is out of place, so its lemmas need no others.
`include "lemmas.svh"

module axis_arithmetic #(
    parameter SMS = 1,
    parameter W = 1,
    parameter N = $clog2(SMS + 2)
) (
    input logic start_i,
    input logic [N-1:0] carried_i,
    input logic shift_i, bit_i,  // the side gains a bit at its low end
    input logic open_i,          // the sums begin: the rest and the wraps rise by one
    input logic add_i, carry_i,
    output logic is_dividing, is_summing,
    output logic [W-1:0] side, share, value,
    output logic [N-1:0] steps, wraps, rest
);
  localparam [N-1:0] C = SMS;
  typedef logic signed [N+1:0] carry_t;
  typedef logic signed [N+3:0] column_t;

  carry_t carries[W+1];  // into each column
  assign rest = N'(carries[0]);

  (* heddle_cut *) wire starts = start_i && carried_i <= C;
  (* heddle_cut *) wire shifts = shift_i && is_dividing && !side[W-1], opens = open_i && is_dividing && side != 0;
  (* heddle_cut *) wire adds = add_i && is_summing && steps != 0 && rest > N'(carry_i);

  wire [N+1:0] doubled = {1'b0, rest, 1'b0} + (bit_i ? (N + 2)'(wraps) : '0);
  wire twice = doubled >= 2 * SMS, once = doubled >= SMS && !twice;
  (* heddle_cut *) wire [W-1:0] raised = share + W'(twice), last = side - 1'b1;
  wire [W:0] sum = {1'b0, value} + {1'b0, share} + (W + 1)'(carry_i);
  (* heddle_cut *) wire is_over = sum >= {1'b0, side};
  wire [W:0] excess = is_over ? {1'b0, side} : '0;
  (* heddle_cut *) wire [W:0] wrapped = sum - excess;

  // The carries and borrows of those.
  (* heddle_cut *) wire [W-1:0] raises = raised ^ share;
  (* heddle_cut *) wire [W:0] borrows = {1'b0, last ^ side}, gains = sum ^ {1'b0, value ^ share}, losses = wrapped ^ sum ^ excess;

  always_ff @(posedge proof.clk_i) begin
    if (starts) begin
      {is_dividing, is_summing, side, share, value, steps, wraps} <= {2'b10, {3 * W{1'b0}}, C, carried_i};
      for (int i = 0; i <= W; i++) carries[i] <= '0;
    end else if (shifts) begin
      {side, share} <= {W'({side, bit_i}), W'({raised, once})};
      carries[0] <= doubled - (twice ? carry_t'(2 * SMS) : once ? carry_t'(SMS) : '0);
      for (int i = 0; i < W; i++) carries[i+1] <= carries[i] - (raises[i] ? carry_t'(SMS) : '0);
    end else if (opens) begin
      {is_dividing, is_summing, value, wraps} <= {2'b01, last, wraps + 1'b1};
      for (int i = 0; i <= W; i++) carries[i] <= carries[i] + (N + 2)'(borrows[i]);
    end else if (adds) begin
      {value, steps, wraps} <= {wrapped[W-1:0], steps - 1'b1, wraps - N'(is_over)};
      for (int i = 0; i <= W; i++) carries[i] <= carries[i] + {{N + 1{gains[i] && !losses[i]}}, gains[i] != losses[i]};
    end
    if (!proof.rst_ni) {is_dividing, is_summing} <= '0;
  end

  wire is_on = is_dividing || is_summing;
  wire [W:0] is_small;
  wire [W-1:0] adds_up;

  always_comb begin
    if (is_dividing)
      it_divides :
      assert (!is_summing && steps == C && value == 0 && wraps <= C && $unsigned(carries[0]) < SMS &&
              (wraps == C || side == 0 ? share == side && rest == 0 : share < side));
    if (is_summing)
      it_sums :
      assert (steps <= C && wraps <= SMS + 1 && rest != 0 && $unsigned(carries[0]) <= SMS && value < side &&
              (share < side || share == side && rest == 1) && (steps != C || value == last));
    if (is_on) no_carry_leaves : assert (carries[W] == 0);
  end

  for (genvar i = 0; i <= W; i++) assign is_small[i] = carries[i][N+1] == carries[i][N];

  for (genvar i = 0; i < W; i++) begin : g_column
    wire column_t left = column_t'(carries[i]) + column_t'(share[i] ? steps : '0) + column_t'(value[i]);
    wire column_t right = 2 * column_t'(carries[i+1]) + column_t'(side[i] ? wraps : '0);
    assign adds_up[i] = left == right;

    always_comb if (is_on) it_adds_up : assert (adds_up[i]);

    // All that its step needs, so that it need not look at the other columns.
    localparam BELOW = i > 0 ? i - 1 : 0;
    `COROLLARY(3, it_has_the_facts,
               (!is_on || adds_up[BELOW] && &is_small[i+1:BELOW]) && (!(shifts || opens) || is_dividing && !value[i] && !value[BELOW] && wraps <= C && steps == C) &&
               (!shifts || (i == 0 ? $unsigned(carries[0]) < SMS && raises[0] == twice : 2'(share[BELOW]) + 2'(raises[BELOW]) == {raises[i], raised[BELOW]})) &&
               (!opens || 2'(last[i]) + 2'(borrows[i]) == {borrows[i+1], side[i]}) &&
               (!adds || is_summing && steps != 0 && wraps != 0 &&
                3'(value[i]) + 3'(share[i]) + 3'(gains[i]) + {losses[i+1], 1'b0} == 3'(wrapped[i]) + 3'(excess[i]) + 3'(losses[i]) + {gains[i+1], 1'b0}))
  end

  `COROLLARY(1, every_column_adds_up, !is_on || &adds_up)
  `COROLLARY(1, the_carries_are_small, !is_on || &is_small)
  `COROLLARY(2, it_never_wraps_too_often, !is_summing || wraps != 0)
  `COROLLARY(3, it_ends_where_it_began, !is_summing || rest != 1 || steps != 0 && share != 0 || wraps == 1 && value == last)
endmodule
