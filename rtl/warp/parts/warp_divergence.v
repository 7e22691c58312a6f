// Learns by PC which loads are divergent, and looks up each warp's next load. The lookup takes a
// cycle, which keeps it out of the pick.
module warp_divergence #(
    parameter WARPS = 48
) (
    input  wire                clk_i,
    input  wire                rst_ni,
    input  wire                learn_i,
    input  wire [         5:0] learn_pc_i,
    input  wire                learn_divergent_i,
    input  wire [   WARPS-1:0] load_i,
    input  wire [WARPS*16-1:0] pc_i,
    input  wire [   WARPS-1:0] issue_i,
    output wire [   WARPS-1:0] fresh_o,      // loads that are still being looked up
    output wire [   WARPS-1:0] divergent_o,  // of the other loads, the divergent ones
    output wire                settled_o
);
  reg [63:0] table_q;
  reg [WARPS-1:0] seen_q, divergent_q;

  assign fresh_o = load_i & ~seen_q;
  assign divergent_o = load_i & seen_q & divergent_q;
  assign settled_o = seen_q == load_i;

  integer w;
  always @(posedge clk_i) begin
    if (!rst_ni) table_q <= 64'd0;
    else if (learn_i) table_q[learn_pc_i] <= learn_divergent_i;

    seen_q <= rst_ni ? load_i & ~issue_i : {WARPS{1'b0}};
    if (|fresh_o)
      for (w = 0; w < WARPS; w = w + 1) if (fresh_o[w]) divergent_q[w] <= table_q[pc_i[w*16+:6]];
  end
endmodule
