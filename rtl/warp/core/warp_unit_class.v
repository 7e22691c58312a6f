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

  // The slots turned round by `places`, towards the higher numbers.
  function [SLOTS-1:0] rotated(input [SLOTS-1:0] set, input integer places);
    rotated = set << places | set >> SLOTS - places;
  endfunction

  reg [SLOTS-1:0] owner_q;  // one-hot
  reg [SLOTS-1:0] served, wanting;
  integer s;

  always @* begin
    served = {SLOTS{1'b0}};
    for (s = 0; s < SLOTS; s = s + 1) if (free_i > s[2:0]) served = served | rotated(owner_q, s);

    served_o = {WARPS{1'b0}};
    for (s = 0; s < SLOTS; s = s + 1) begin
      if (served[s]) served_o = served_o | slot_warps(s);
      wanting[s] = |(request_i & slot_warps(s));
    end
  end

  // An owner that is waiting for a busy unit keeps its turn.
  wire [SLOTS-1:0] keeper = free_i == 3'd0 ? owner_q : {SLOTS{1'b0}};

  assign settled_o = ~|(wanting & ~owner_q) || |(wanting & keeper);

  // The slots between the owner and another. They are known long before `wanting` is.
  function [SLOTS-1:0] rivals(input integer slot, input [SLOTS-1:0] owner);
    integer back;
    reg reached;
    begin
      {rivals, reached} = 0;
      for (back = 1; back < SLOTS; back = back + 1) begin
        reached = reached || owner[(slot+SLOTS-back)%SLOTS];
        rivals[(slot+SLOTS-back)%SLOTS] = !reached;
      end
    end
  endfunction

  integer i;
  always @(posedge clk_i)
    if (!rst_ni) owner_q <= SLOT_0;
    else
      for (i = 0; i < SLOTS; i = i + 1)
        owner_q[i] <= owner_q[i] ? settled_o
                                 : wanting[i] && ~|(wanting & (rivals(i, owner_q) | keeper));
endmodule
