// Picks SMs in turn. restart_i puts the turn at the first SM: with ROTATE, the one after the SM that
// finished last; without, SM 0.
//
// Several sets of SMs may share the turn. All are searched side by side, so the choice of one, or of
// none, may come late in the cycle.
module sm_turn #(
    parameter ROTATE  = 1,
    parameter SETS    = 1,
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire                clk_i,
    input  wire                rst_ni,
    input  wire                restart_i,
    input  wire [     SMS-1:0] done_i,
    input  wire [SETS*SMS-1:0] sets_i,
    input  wire [    SETS-1:0] use_i,    // the set to pick from, if any; it is not empty
    output reg  [     SMS-1:0] pick_o,   // one-hot, or zero
    output reg  [ SM_BITS-1:0] sm_o,     // the number of pick_o, or zero
    output wire [     SMS-1:0] turn_o,   // one-hot; zero is SM 0 too
    output wire [     SMS-1:0] first_o   // the first SM, likewise
);
  localparam [SMS-1:0] NONE = 0;

  reg  [SMS-1:0] ahead_q;  // the SMs from the turn upwards
  wire [SMS-1:0] from_first;

  // The SMs above the highest member.
  function [SMS-1:0] above_highest(input [SMS-1:0] set);
    integer distance;
    begin
      above_highest = ~set;
      for (distance = 1; distance < SMS; distance = 2 * distance)
        above_highest = above_highest & ~(~above_highest >> distance);
    end
  endfunction

  wire [SETS*SMS-1:0] firsts, aboves;
  wire [SETS*SM_BITS-1:0] numbers;

  genvar g;
  generate
    if (ROTATE) begin : g_rotate
      reg [SMS-1:0] after_last_q;
      assign from_first = after_last_q;

      always @(posedge clk_i)
        if (!rst_ni) after_last_q <= NONE;
        else if (|done_i) after_last_q <= above_highest(done_i);
    end else begin : g_fixed
      wire [SMS-1:0] unused_done = done_i;
      assign from_first = NONE;
    end

    for (g = 0; g < SETS; g = g + 1) begin : g_set
      sm_search #(.SMS(SMS)) u_search (
          .set_i  (sets_i[g*SMS+:SMS]),
          .ahead_i(ahead_q),
          .first_o(firsts[g*SMS+:SMS]),
          .above_o(aboves[g*SMS+:SMS])
      );

      sm_encoder #(.SMS(SMS)) u_encoder (
          .one_hot_i(firsts[g*SMS+:SMS]),
          .sm_o     (numbers[g*SM_BITS+:SM_BITS])
      );

      `include "heddle_assert.vh"
      `HEDDLE_ASSERT(used_set_is_not_empty, !use_i[g] || |sets_i[g*SMS+:SMS])
    end
  endgenerate

  reg [SMS-1:0] above;
  integer set;
  always @* begin
    {pick_o, sm_o, above} = 0;
    for (set = 0; set < SETS; set = set + 1) begin
      pick_o = pick_o | firsts[set*SMS+:SMS] & {SMS{use_i[set]}};
      above  = above | aboves[set*SMS+:SMS] & {SMS{use_i[set]}};
      sm_o   = sm_o | numbers[set*SM_BITS+:SM_BITS] & {SM_BITS{use_i[set]}};
    end
  end

  always @(posedge clk_i)
    if (restart_i) ahead_q <= from_first;
    else if (|use_i) ahead_q <= above;

  assign turn_o  = ahead_q & ~(ahead_q << 1);
  assign first_o = from_first & ~(from_first << 1);
endmodule
