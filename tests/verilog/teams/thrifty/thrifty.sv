// Issues each slot's cheapest instruction, by a table of costs; a warp that has just issued is dearer.
module warp_scheduler
  import thrifty_types::*;
#(
    parameter int WARPS = 48,
    parameter int BLOCKS = 8,
    parameter int SLOTS = 2,
    parameter bit TAKES_TURNS = 1,
    localparam type mask_t = logic [WARPS-1:0]
) (
    input logic clk_i, rst_ni,
    input mask_t ready_i, sfu_i, lsu_i, fetchable_i,
    input unit_e [WARPS-1:0] unit_i,
    input logic [2:0] sp_free_i, sfu_free_i, lsu_free_i,
    input logic launch_i, launch_last_i, exit_i, arrive_i, arrive_waits_i,
    input logic [5:0] launch_warp_i, event_warp_i, arrive_barrier_i, arrive_warps_i,
    input logic [4:0] launch_block_i, event_block_i,
    input logic [(BLOCKS < 8 ? 16 : 2 * BLOCKS)-1:0] launch_barriers_i,
    output mask_t issue_o, fetch_o, waiting_o, released_o, held_o,
    output logic [7:0] demand_o,
    output logic quiet_o,
    output logic [2:0] stat_memory_o
);
  `include "warp_core.vh"

  cost_t costs[8];
  initial $readmemh("costs.hex", costs);
  initial if (SLOTS > WARPS) $error("a slot has no warp");

  logic [WARPS-1:0][2:0] price;
  always_comb foreach (price[w]) price[w] = 3'(costs[unit_i[w]]) + 3'(TAKES_TURNS && last[w]);

  function automatic mask_t cheapest(mask_t pool, logic [WARPS-1:0][2:0] prices);
    for (int p = 0; p < 5; p++)
      for (int w = 0; w < WARPS; w++) if (pool[w] && prices[w] == 3'(p)) return mask_t'(1) << w;
    return '0;
  endfunction

  always_comb begin
    issue_o = '0;
    for (int s = 0; s < SLOTS; s++) issue_o |= cheapest(eligible & slot_warps(s), price);
    a_few: assert final ($countones(issue_o) <= SLOTS);
  end

  assign {held_o, demand_o} = '0;
  assign fetch_o = fetch_in_turn;
  assign settled = 1'b1;
  assign stat_memory_o = 3'($countones(issue_o & lsu_i));

`ifndef SYNTHESIS
  covergroup issues @(posedge clk_i);
    width: coverpoint $countones(issue_o) {bins none = {0}; bins some = {[1:4]};}
  endgroup
  issues u_issues = new;
`endif
  always_ff @(posedge clk_i) if (rst_ni && $isunknown(issue_o)) $display("unknown at %t", $time);
endmodule
