// Shares one class of execution units among the issue slots.
//
// The free units go to the slots in turn from an owner, before any slot has chosen a warp. The
// owner is a register, so settling two slots that want one unit adds nothing after the pick.
module warp_unit_class #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire [      2:0] free_i,
    input  wire [WARPS-1:0] request_i,  // warps that need only a unit of this class
    output reg  [WARPS-1:0] served_o,   // all warps of the slots that may have one
    output wire             settled_o   // the owner stays
);
  `include "warp_slots.vh"

  localparam [SLOTS-1:0] NO_SLOTS = 0;
  localparam [31:0] ENOUGH = SLOTS;

  function [WARPS-1:0] warps_of(input [SLOTS-1:0] slots);
    integer by;
    begin
      warps_of = {WARPS{1'b0}};
      for (by = 0; by < SLOTS && by < WARPS; by = by + 1) warps_of[by] = slots[by];
      for (by = SLOTS; by < WARPS; by = by * 2) warps_of = warps_of | warps_of << by;
    end
  endfunction

  reg [SLOTS-1:0] owner_q;  // one-hot
  reg [SLOTS-1:0] wanting;

  // The first `count` slots from an owner, for a count below SLOTS. They are shifted in two laps,
  // which is cheaper to simulate than turning them round.
  function [SLOTS-1:0] first_slots(input [1:0] count, input [SLOTS-1:0] owner);
    integer n;
    reg [2*SLOTS-1:0] laps;
    begin
      laps = {2{NO_SLOTS}};
      for (n = 0; n < SLOTS - 1; n = n + 1)
        laps = laps | {NO_SLOTS, {SLOTS{count > n[1:0]}} & owner} << n;
      first_slots = laps[SLOTS+:SLOTS] | laps[0+:SLOTS];
    end
  endfunction

  integer s;
  always @* for (s = 0; s < SLOTS; s = s + 1) wanting[s] = |(request_i & slot_warps(s));

  always @*
    if (free_i >= ENOUGH[2:0]) served_o = {WARPS{1'b1}};
    else served_o = warps_of(first_slots(free_i[1:0], owner_q));

  // An owner that is waiting for a busy unit keeps its turn.
  wire keeps = |(wanting & (free_i == 3'd0 ? owner_q : NO_SLOTS));

  assign settled_o = ~|(wanting & ~owner_q) || keeps;

  // The slots with a wanting one between the owner and themselves. Which lie between is known long
  // before `wanting` is.
  function [SLOTS-1:0] beaten(input [2*SLOTS-1:0] owners, input [2*SLOTS-1:0] wanters);
    integer back;
    reg [2*SLOTS-1:0] reached, found;
    begin
      {reached, found} = 0;
      for (back = 1; back < SLOTS; back = back + 1) begin
        reached = reached | owners << back;
        found   = found | wanters << back & ~reached;
      end
      beaten = found[SLOTS+:SLOTS];
    end
  endfunction

  wire [SLOTS-1:0] asking = wanting & ~owner_q & {SLOTS{!keeps}};

  always @(posedge clk_i)
    if (!rst_ni) owner_q <= SLOT_0;
    else owner_q <= owner_q & {SLOTS{settled_o}} | asking & ~beaten({2{owner_q}}, {2{wanting}});
endmodule
