// The scores of ccws, and the walk that denies loads to the warps past the cut-off in their sum.
// The walk takes one warp in each issuing cycle, oldest first, so it needs one adder and no sorter.
module warp_locality_scores #(
    parameter WARPS = 48,
    parameter K     = 8,
    parameter DECAY = 2
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               issuing_i,
    input  wire [  WARPS-1:0] launched_i,
    input  wire [  WARPS-1:0] live_i,
    input  wire [  WARPS-1:0] waiting_i,
    input  wire [6*WARPS-1:0] ranks_i,       // from warp_ranks
    input  wire [        6:0] live_count_i,  // the cut-off
    input  wire [  WARPS-1:0] lost_i,        // at most one warp, whose score rises
    output reg  [  WARPS-1:0] denied_o,
    output wire               jammed_o       // every runnable warp is denied; cleared by the clock
);
  localparam BITS = 6;
  localparam TIMER_BITS = DECAY > 1 ? $clog2(DECAY) : 1;
  localparam [31:0] LAST_TICK = DECAY - 1, GAIN = K;
  `include "warp_masks.vh"
  `include "warp_planes.vh"

  reg [TIMER_BITS-1:0] timer_q;
  reg [BITS*WARPS-1:0] scores_q;
  wire decays = issuing_i && timer_q == LAST_TICK[TIMER_BITS-1:0];

  always @(posedge clk_i)
    if (!rst_ni || decays) timer_q <= {TIMER_BITS{1'b0}};
    else if (issuing_i) timer_q <= timer_q + 1'b1;

  function [BITS*WARPS-1:0] next_scores(input [BITS*WARPS-1:0] scores);
    reg [BITS:0] raised;
    begin
      raised = {1'b0, planes_read(scores, lost_i)} + GAIN[BITS:0];
      next_scores = decays ? planes_decrement(scores, planes_above(scores, 6'd0)) : scores;
      next_scores = planes_write(next_scores, lost_i, raised[BITS-1:0] | {BITS{raised[BITS]}});
      next_scores = planes_write(next_scores, launched_i, 6'd0);
    end
  endfunction

  always @(posedge clk_i) if (decays || |(lost_i | launched_i)) scores_q <= next_scores(scores_q);

  reg [6:0] cursor_q, sum_q;
  wire walking = cursor_q < live_count_i;
  wire past_cut_off = sum_q >= live_count_i;
  wire [WARPS-1:0] at_cursor = live_i & planes_equal(ranks_i, cursor_q[5:0]);
  wire [WARPS-1:0] judged = issuing_i && walking ? at_cursor : NO_WARPS;

  assign jammed_o = |denied_o && ~|(live_i & ~waiting_i & ~denied_o);

  always @(posedge clk_i) begin
    if (!rst_ni || issuing_i && !walking) begin
      cursor_q <= 7'd0;
      sum_q    <= 7'd0;
    end else if (issuing_i) begin
      cursor_q <= cursor_q + 7'd1;
      if (!past_cut_off && |(at_cursor & ~waiting_i))
        sum_q <= sum_q + 7'd1 + {1'b0, planes_read(scores_q, at_cursor)};
    end

    if (!rst_ni || jammed_o) denied_o <= NO_WARPS;
    else denied_o <= (past_cut_off ? denied_o | judged : denied_o & ~judged) & ~launched_i;
  end
endmodule
