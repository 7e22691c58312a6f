// Learns by PC which loads are divergent, and looks up each warp's next load.
//
// The table has a read port for each slot, not for each warp. A lookup takes two cycles, one to
// choose the warp and take its PC and one to read, and a new one may start in each.
module warp_divergence #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input  wire                clk_i,
    input  wire                rst_ni,
    input  wire                learn_i,
    input  wire [         5:0] learn_pc_i,
    input  wire                learn_divergent_i,
    input  wire [   WARPS-1:0] load_i,
    input  wire [WARPS*16-1:0] pc_i,
    input  wire [   WARPS-1:0] cached_i,  // these are not charged in the next cycle
    input  wire [   WARPS-1:0] issue_i,
    output wire [   WARPS-1:0] fresh_o,   // loads whose lookup has not ended
    output wire [   WARPS-1:0] charged_o  // of the other loads, the divergent ones
);
  `include "warp_slots.vh"

  reg [63:0] table_q;
  reg [WARPS-1:0] seen_q;    // the lookup has ended
  reg [WARPS-1:0] marked_q;  // and the load is charged; or else, it is reading the table
  reg [SLOTS*6-1:0] pcs_q;   // of the warps that are reading

  wire [WARPS-1:0] unread = fresh_o & ~marked_q;
  wire [WARPS-1:0] staying = load_i & {WARPS{rst_ni}} & ~issue_i;

  reg [WARPS-1:0] reached, chosen, divergent;
  integer by, s;
  always @* begin
    reached = unread;
    for (by = SLOTS; by < WARPS; by = by * 2) reached = reached | reached << by;
    chosen = unread & ~(reached << SLOTS);

    divergent = seen_q;
    for (s = 0; s < SLOTS; s = s + 1)
      divergent = divergent | slot_warps(s) & {WARPS{table_q[pcs_q[s*6+:6]]}};
  end

  function [5:0] chosen_pc(input integer slot);
    integer w;
    begin
      chosen_pc = 6'd0;
      for (w = slot; w < WARPS; w = w + SLOTS)
        chosen_pc = chosen_pc | pc_i[w*16+:6] & {6{chosen[w]}};
    end
  endfunction

  integer i;
  always @(posedge clk_i) begin
    if (!rst_ni) table_q <= 64'd0;
    else if (learn_i) table_q[learn_pc_i] <= learn_divergent_i;

    for (i = 0; i < SLOTS; i = i + 1) if (|(unread & slot_warps(i))) pcs_q[i*6+:6] <= chosen_pc(i);
    seen_q   <= staying & (seen_q | marked_q);
    marked_q <= staying & (chosen | marked_q & divergent & ~cached_i);
  end

  assign fresh_o   = load_i & ~seen_q;
  assign charged_o = load_i & seen_q & marked_q;
endmodule
