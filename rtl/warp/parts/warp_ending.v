// Guesses that the SM will get no more blocks: a quarter of its warps have gone, and LULL issuing
// cycles since the first of them have brought no launch. "The ending" in docs/warp-policies.md.
module warp_ending #(
    parameter        BITS = 6,   // of a count of warps; at least 3
    parameter [31:0] LULL = 256
) (
    input  wire            clk_i,
    input  wire            rst_ni,
    input  wire            launch_i,
    input  wire            exit_i,
    input  wire [BITS-1:0] live_i,
    input  wire            issued_i,  // in the cycle before
    input  wire            veto_i,    // no ending in the next cycle
    output reg             ending_o,
    output wire            settled_o
);
  localparam LULL_BITS = $clog2(LULL + 2);
  localparam [BITS-1:0] ZERO = 0, ONE = 1, FOUR = 4;
  localparam [31:0] LONG = LULL + 1;

  reg [BITS-1:0] left_q;
  reg [LULL_BITS-1:0] lull_q;

  wire is_long = lull_q == LONG[LULL_BITS-1:0];
  wire ending = ~|left_q && is_long && !veto_i;

  always @(posedge clk_i) begin
    if (!rst_ni || launch_i) lull_q <= {LULL_BITS{1'b0}};
    else if (|lull_q ? issued_i && !is_long : exit_i) lull_q <= lull_q + 1'b1;

    ending_o <= rst_ni && ending;

    if (!rst_ni) left_q <= ZERO;
    else if (launch_i) left_q <= live_i + ONE;
    else if (exit_i) left_q <= left_q > FOUR ? left_q - FOUR : ZERO;
  end

  assign settled_o = ending == ending_o;
endmodule
