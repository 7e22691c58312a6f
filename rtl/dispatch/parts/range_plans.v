// Which of two plans a kernel takes, in which direction, and whether its ranges are cut anew.
//
// The choice is made in the cycle of start_i, and acted on in the next, with take_o. Here and in the
// modules that follow take_o, the current plan's registers change places with the other's, so that a
// pick never waits for a multiplexer; only the RAMs are addressed by plan_o. A kernel that starts at
// its launch may be picked for in that next cycle, so early_o gives the pending flags the choice at once.
module range_plans #(
    parameter FLIP    = 0,
    parameter BW      = 63,
    parameter KW      = 4,
    parameter SM_BITS = 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [     BW-1:0] launch_grid_i,
    input  wire [     KW-1:0] launch_kernel_i,
    input  wire [        7:0] launch_stream_i,
    input  wire               start_i,       // this and the next six are sharing_core.vh's
    input  wire               from_queue_i,
    input  wire               resume_i,
    input  wire [     BW-1:0] grid_i,
    input  wire [     KW-1:0] next_head_i,
    input  wire               has_head_i,
    input  wire               open_i,
    input  wire [SM_BITS-1:0] first_sm_i,
    input  wire               spoil_i,       // the next kernel to take the current plan must cut it
    output wire [        1:0] early_o,       // such a kernel keeps the {other, current} plan
    output reg                take_o,
    output reg                swap_o,        // with take_o: the other plan becomes the current one,
    output reg                resume_o,      // and goes on as it was left,
    output reg                cut_o,         // or is cut anew; this is high only with take_o
    output wire               both_held_o,
    output wire [     BW-1:0] grid_o,        // the head's
    output reg                plan_o,        // these three are the current plan's
    output reg  [SM_BITS-1:0] first_sm_o,
    output wire               backward_o
);
  // A plan is known by its {stream, grid}, which is zero, and so no kernel's, after reset.
  reg [7:0] streams_q[0:2**KW-1];
  reg [7:0] next_stream_q;
  reg [BW+7:0] key_q, other_key_q, old_key_q;  // the last is the current plan's, until take_o
  reg [SM_BITS-1:0] other_first_q, new_first_q;
  reg other_held_q, spoiled_q, other_spoiled_q;

  wire [BW+7:0] key = {from_queue_i ? next_stream_q : launch_stream_i, grid_i};
  wire matches_current = key == key_q, matches_other = key == other_key_q;
  wire swap = resume_i || !other_held_q && (has_head_i || !matches_current);
  wire current_holds = first_sm_i == first_sm_o && !spoiled_q;
  wire other_holds = first_sm_i == other_first_q && !other_spoiled_q;
  wire keeps = swap ? matches_other && other_holds : matches_current && current_holds;

  // The early choice has no time for the multiplexer of `key`.
  wire at_launch = start_i && !from_queue_i;
  wire [BW+7:0] launch_key = {launch_stream_i, launch_grid_i};

  assign early_o[0]  = at_launch && current_holds && launch_key == key_q;
  assign early_o[1]  = at_launch && other_holds && launch_key == other_key_q && launch_key != key_q;
  assign both_held_o = has_head_i && other_held_q;
  assign grid_o      = key_q[BW-1:0];

  always @(posedge clk_i) begin
    if (launch_i) streams_q[launch_kernel_i] <= launch_stream_i;
    if (!open_i) next_stream_q <= streams_q[next_head_i];
    if (start_i) {key_q, old_key_q, new_first_q} <= {key, key_q, first_sm_i};
    if (start_i) {swap_o, resume_o} <= {swap, resume_i};
    if (take_o) first_sm_o <= resume_o ? other_first_q : new_first_q;
    spoiled_q <= take_o ? resume_o && other_spoiled_q : spoiled_q || spoil_i;
    if (take_o && swap_o)
      {other_key_q, other_first_q, other_spoiled_q, plan_o} <= {old_key_q, first_sm_o, spoiled_q, !plan_o};

    take_o <= start_i;
    cut_o  <= start_i && !resume_i && !keeps;
    if (start_i && swap) other_held_q <= has_head_i;
    // The last four are reset so that they are constants where no plan spoils, or the first SM is fixed.
    if (!rst_ni)
      {key_q, other_key_q, other_held_q, plan_o, take_o, cut_o,
       spoiled_q, other_spoiled_q, first_sm_o, other_first_q} <= 0;
  end

  generate
    if (FLIP) begin : g_flip
      reg backward_q, other_backward_q, matches_other_q;
      assign backward_o = backward_q;

      always @(posedge clk_i) begin
        if (start_i) matches_other_q <= matches_other;
        if (!rst_ni) {backward_q, other_backward_q} <= 2'b11;
        else if (take_o) begin
          backward_q <= swap_o && matches_other_q ? other_backward_q == resume_o : !backward_q;
          if (swap_o) other_backward_q <= backward_q;
        end
      end
    end else begin : g_forward
      assign backward_o = 1'b0;
    end
  endgenerate

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(a_plan_is_to_be_had, !start_i || resume_i || !both_held_o)
  `HEDDLE_ASSERT(resuming_finds_its_plan, !resume_i || other_held_q && matches_other)
endmodule
