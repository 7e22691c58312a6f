// The scores of ccws, and the walk that denies loads to the warps past the cut-off in their sum.
// The walk takes one warp in each step, oldest first, so it needs one adder and no sorter.
module warp_locality_scores #(
    parameter WARPS = 48,
    parameter K     = 8,
    parameter DECAY = 2
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               step_i,
    input  wire [  WARPS-1:0] launched_i,
    input  wire [  WARPS-1:0] live_i,
    input  wire [  WARPS-1:0] waiting_i,
    input  wire [6*WARPS-1:0] ranks_i,       // from warp_ranks
    input  wire [        6:0] live_count_i,  // the cut-off
    input  wire               lost_i,        // the score of this one warp rises:
    input  wire [  WARPS-1:0] loser_i,
    output reg  [  WARPS-1:0] denied_o,
    output wire               jammed_o       // every runnable warp is denied; cleared by the clock
);
  localparam BITS = 6;
  localparam TIMER_BITS = DECAY > 1 ? $clog2(DECAY) : 1;
  localparam [31:0] LAST_TICK = DECAY - 1, GAIN = K;
  `include "warp_masks.vh"

  reg [TIMER_BITS-1:0] timer_q;
  wire decays = step_i && timer_q == LAST_TICK[TIMER_BITS-1:0];

  always @(posedge clk_i)
    if (!rst_ni || decays) timer_q <= {TIMER_BITS{1'b0}};
    else if (step_i) timer_q <= timer_q + 1'b1;

  wire [BITS*WARPS-1:0] scores;
  wire [WARPS-1:0] decaying;
  wire [BITS-1:0] lost_score;
  wire [BITS:0] raised = {1'b0, lost_score} + GAIN[BITS:0];

  planes_read #(.N(WARPS), .BITS(BITS)) score_of_lost (
      .planes_i(scores),
      .entry_i (loser_i),
      .value_o (lost_score)
  );

  planes_above #(.N(WARPS), .BITS(BITS)) above_zero (
      .enable_i (decays),
      .planes_i (scores),
      .value_i  (6'd0),
      .entries_o(decaying)
  );

  plane_registers #(.N(WARPS), .BITS(BITS)) registers (
      .clk_i      (clk_i),
      .enable_i   (decays || lost_i || |launched_i),
      .decrement_i(decaying),
      .write_i    (lost_i ? loser_i : NO_WARPS),
      .value_i    (raised[BITS-1:0] | {BITS{raised[BITS]}}),
      .clear_i    (launched_i),
      .planes_o   (scores)
  );

  // One step finds the warp at the cursor, and the next reads its score.
  reg [6:0] cursor_q, sum_q;
  reg [WARPS-1:0] subject_q;
  wire walking = cursor_q < live_count_i;
  wire past_cut_off = sum_q >= live_count_i;
  wire [WARPS-1:0] of_rank;
  wire [WARPS-1:0] judged = step_i ? subject_q : NO_WARPS;
  wire [BITS-1:0] subject_score;

  planes_equal #(.N(WARPS), .BITS(BITS)) find_cursor (
      .enable_i (walking),
      .planes_i (ranks_i),
      .value_i  (cursor_q[5:0]),
      .entries_o(of_rank)
  );

  planes_read #(.N(WARPS), .BITS(BITS)) score_of_subject (
      .planes_i(scores),
      .entry_i (subject_q),
      .value_o (subject_score)
  );

  assign jammed_o = |denied_o && ~|(live_i & ~waiting_i & ~denied_o);

  always @(posedge clk_i) begin
    if (!rst_ni || step_i && !walking) begin
      cursor_q <= 7'd0;
      sum_q    <= 7'd0;
    end else if (step_i) begin
      cursor_q <= cursor_q + 7'd1;
      if (!past_cut_off && |(subject_q & ~waiting_i))
        sum_q <= sum_q + 7'd1 + {1'b0, subject_score};
    end

    if (!rst_ni) subject_q <= NO_WARPS;
    else if (step_i) subject_q <= live_i & of_rank;

    if (!rst_ni || jammed_o) denied_o <= NO_WARPS;
    else denied_o <= (past_cut_off ? denied_o | judged : denied_o & ~judged) & ~launched_i;
  end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(one_loss_a_cycle, !lost_i || ~|(loser_i & loser_i - 1'b1))
endmodule
