// For one kind of store, range or queue: the SMs whose store has blocks in each plan, and those that
// have some pending in the current one. A kernel that takes a plan finds all its blocks pending.
module plan_flags #(
    parameter SMS = 15
) (
    input  wire           clk_i,
    input  wire           rst_ni,
    input  wire [    1:0] early_i,    // this and the next four are range_plans'
    input  wire           take_plan_i,
    input  wire           swap_i,
    input  wire           resume_i,
    input  wire           cut_i,
    input  wire [SMS-1:0] filled_i,   // these stores gain blocks,
    input  wire [SMS-1:0] emptied_i,  // or lose their last
    input  wire [SMS-1:0] offered_i,  // likewise, of pending blocks
    input  wire [SMS-1:0] drained_i,
    output reg  [SMS-1:0] pending_o,
    output wire [SMS-1:0] next_pending_o  // in the next cycle
);
  localparam [SMS-1:0] NONE = 0;

  reg [SMS-1:0] filled_q, other_filled_q, other_pending_q;

  wire [SMS-1:0] early = filled_q & {SMS{early_i[0]}} | other_filled_q & {SMS{early_i[1]}};
  wire [SMS-1:0] kept = cut_i ? NONE : swap_i ? other_filled_q : filled_q;
  wire [SMS-1:0] taken = resume_i ? other_pending_q : kept;

  assign next_pending_o = (take_plan_i ? taken : pending_o | offered_i) & ~drained_i | early;

  always @(posedge clk_i) begin
    pending_o <= rst_ni ? next_pending_o : NONE;
    filled_q  <= take_plan_i ? kept : filled_q & ~emptied_i | filled_i;
    if (take_plan_i && swap_i) {other_filled_q, other_pending_q} <= {filled_q, pending_o};
  end
endmodule
