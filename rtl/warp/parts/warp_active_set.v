// A set of at most SIZE warps in each slot. In each slot and cycle the lowest-numbered stuck member
// leaves, and the first warp in order_i that is not stuck takes any vacancy.
module warp_active_set #(
    parameter WARPS = 48,
    parameter SLOTS = 2,
    parameter SIZE  = 6
) (
    input  wire                   clk_i,
    input  wire                   rst_ni,
    input  wire [WARPS*WARPS-1:0] order_i,    // from an age_matrix with a group for each slot
    input  wire [      WARPS-1:0] stuck_i,
    input  wire                   restart_i,  // fill the set again, from empty
    output reg  [      WARPS-1:0] active_o,
    output reg  [      WARPS-1:0] leaving_o,
    output wire                   settled_o   // nobody leaves or enters
);
  localparam BITS = $clog2(SIZE + 1);
  localparam [31:0] FULL = SIZE;
  `include "warp_masks.vh"
  `include "warp_slots.vh"

  wire [WARPS-1:0] members = restart_i ? NO_WARPS : active_o;
  wire [WARPS-1:0] outside = ~members & ~stuck_i;
  wire [WARPS-1:0] first_outside;

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) in_order (
      .order_i  (order_i),
      .request_i(outside),
      .grant_o  (first_outside)
  );

  wire [SLOTS-1:0] leaves, enters;

  genvar s;
  generate
    for (s = 0; s < SLOTS; s = s + 1) begin : g_slot
      reg  [BITS-1:0] count_q;  // of members: far faster than adding up active_o
      wire [BITS-1:0] count = restart_i ? {BITS{1'b0}} : count_q;

      assign leaves[s] = |(members & stuck_i & slot_warps(s));
      assign enters[s] = |(outside & slot_warps(s)) && (leaves[s] || count != FULL[BITS-1:0]);

      always @(posedge clk_i)
        if (!rst_ni) count_q <= {BITS{1'b0}};
        else if (enters[s] == leaves[s]) count_q <= count;
        else count_q <= enters[s] ? count + 1'b1 : count - 1'b1;
    end
  endgenerate

  reg [WARPS-1:0] entering, stuck_members;
  integer i;
  always @* begin
    leaving_o = NO_WARPS;
    entering  = NO_WARPS;
    for (i = 0; i < SLOTS; i = i + 1) begin
      stuck_members = members & stuck_i & slot_warps(i);
      leaving_o = leaving_o | stuck_members & -stuck_members;
      if (enters[i]) entering = entering | first_outside & slot_warps(i);
    end
  end

  always @(posedge clk_i) active_o <= rst_ni ? members & ~leaving_o | entering : NO_WARPS;

  assign settled_o = ~|{leaves, enters};

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(stuck_warps_stay_out, ~|(entering & stuck_i))
  `HEDDLE_ASSERT(one_warp_fills_a_vacancy, |enters == |entering)
endmodule
