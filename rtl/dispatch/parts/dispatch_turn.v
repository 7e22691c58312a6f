// Picks SMs in turn. Each launch restarts the turn at its first SM: with ROTATE, the one after the
// SM that finished last; without, SM 0.
//
// A second set of SMs shares the turn. Both are searched side by side, so the choice between them
// may come late in the cycle.
module dispatch_turn #(
    parameter ROTATE  = 1,
    parameter SMS     = 15,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [    SMS-1:0] done_i,
    input  wire [    SMS-1:0] request_i,
    input  wire [    SMS-1:0] second_i,
    input  wire               use_second_i,  // pick from second_i, which is then not empty
    output wire [    SMS-1:0] pick_o,        // one-hot, or zero if there is none to pick
    output wire [SM_BITS-1:0] sm_o,          // the number of pick_o, or zero
    output wire [SM_BITS-1:0] first_o        // the first SM of a launch in this cycle
);
  reg [SMS-1:0] ahead_q;  // the SMs from the turn upwards
  reg [SM_BITS-1:0] after_last_q;

  // Bit s is set if `mask` has a member at or below s. A doubling shift keeps it shallow.
  function [SMS-1:0] from_lowest(input [SMS-1:0] mask);
    integer distance;
    begin
      from_lowest = mask;
      for (distance = 1; distance < SMS; distance = 2 * distance)
        from_lowest = from_lowest | from_lowest << distance;
    end
  endfunction

  // The SMs from the first member of `mask`, counting from the turn, upwards.
  function [SMS-1:0] from_first(input [SMS-1:0] mask, input [SMS-1:0] ahead);
    from_first = |(mask & ahead) ? from_lowest(mask & ahead) : from_lowest(mask);
  endfunction

  wire [SMS-1:0] from_pick = use_second_i ? from_first(second_i, ahead_q) :
      from_first(request_i, ahead_q);

  assign pick_o  = from_pick & ~(from_pick << 1);
  assign first_o = ROTATE ? after_last_q : {SM_BITS{1'b0}};

  sm_encoder #(
      .SMS(SMS)
  ) u_encoder (
      .one_hot_i(pick_o),
      .sm_o     (sm_o)
  );

  always @(posedge clk_i)
    if (launch_i) ahead_q <= {SMS{1'b1}} << first_o;
    else if (|request_i || use_second_i) ahead_q <= from_pick << 1;

  integer sm;
  always @(posedge clk_i)
    if (!rst_ni) after_last_q <= {SM_BITS{1'b0}};
    else
      for (sm = 0; sm < SMS; sm = sm + 1)
        if (done_i[sm]) after_last_q <= sm == SMS - 1 ? {SM_BITS{1'b0}} : sm[SM_BITS-1:0] + 1'b1;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(second_set_is_not_empty, !use_second_i || |second_i)
endmodule
