// How many warps are live, and whether that was over a third or a half of them a cycle ago.
module warp_census #(
    parameter [31:0] WARPS = 48,
    parameter        BITS  = $clog2(WARPS + 1)
) (
    input  wire            clk_i,
    input  wire            rst_ni,
    input  wire            launch_i,
    input  wire            exit_i,
    output reg  [BITS-1:0] live_o,
    output reg             over_third_o,
    output reg             over_half_o,
    output reg             filled_o       // over_third_o has been high since the last launch
);
  localparam [31:0] THIRD = WARPS / 3, HALF = WARPS / 2;
  localparam [BITS-1:0] ONE = 1;

  always @(posedge clk_i)
    if (!rst_ni) {live_o, over_third_o, over_half_o, filled_o} <= 0;
    else begin
      if (launch_i != exit_i) live_o <= launch_i ? live_o + ONE : live_o - ONE;
      over_third_o <= live_o > THIRD[BITS-1:0];
      over_half_o  <= live_o > HALF[BITS-1:0];
      if (over_third_o || launch_i) filled_o <= over_third_o;
    end
endmodule
