// Keeps a policy that holds warps from starving one for which others spin: after PATIENCE issuing
// cycles with no exit, nothing is held for the next 256.
module warp_starvation_guard #(
    parameter WARPS    = 48,
    parameter PATIENCE = 16384
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire             exit_i,
    input  wire             issuing_i,
    input  wire [WARPS-1:0] hold_i,     // what the policy would like to hold
    output wire [WARPS-1:0] held_o
);
  localparam BITS = $clog2(PATIENCE + 256);
  localparam [31:0] LAST_PATIENT = PATIENCE - 1, LAST = PATIENCE + 255;

  reg [BITS-1:0] count_q;
  reg            lifted_q;  // the holds are lifted

  assign held_o = lifted_q ? {WARPS{1'b0}} : hold_i;

  // issuing_i comes late, so it only chooses between values that are ready.
  wire clears = !rst_ni || exit_i;
  wire wraps = count_q == LAST[BITS-1:0];
  wire [BITS:0] idle = clears ? 0 : {lifted_q, count_q};
  wire [BITS:0] busy =
      clears || wraps ? 0 : {lifted_q || count_q == LAST_PATIENT[BITS-1:0], count_q + 1'b1};

  always @(posedge clk_i) {lifted_q, count_q} <= issuing_i ? busy : idle;
endmodule
