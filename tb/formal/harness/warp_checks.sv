// The warp port's rules, and a cover for each thing that one of them is about.
`include "warp_port_rules.vh"

module warp_checks
  import port::*;
(
    input logic clk_i,
    input logic rst_ni,
    input in_t  in,
    input out_t out
);
  `PORT_WIRES
  `include "warp_slots.vh"

  wire unknown = 1'b0, drifted = 1'b0, awaits_memory = 1'b1, failed_o;
  wire [WARPS-1:0] slot_0 = slot_warps(0);

  warp_port_rules #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)) rules (`WARP_PORT_RULES_PINS);

  logic every_slot;
  always_comb begin
    every_slot = 1'b1;
    for (int s = 0; s < SLOTS && s < WARPS; s++) every_slot &= |(out.issue & slot_warps(s));
  end

  always_comb begin
    every_slot_issues : cover (every_slot);
    a_warp_is_fetched : cover (|out.fetch);
    a_ready_warp_waits : cover (|(in.ready & out.waiting));
    a_unit_is_busy : cover (|(in.ready & in.lsu & ~out.waiting) && in.lsu_free == 0);
    a_count_completes_a_barrier : cover (|out.released && rules.check_warps_q != 0);
    a_block_completes_a_barrier : cover (|out.released && rules.check_warps_q == 0);
    if (WARPS > 1) several_warps_are_released : cover (|(out.released & out.released - 1'b1));
    if (READS.slot_fetch && SLOTS > 1 && WARPS > 1)
      several_slots_fetch : cover (|(out.fetch & out.fetch - 1'b1));
    if (SLOTS > 1 && WARPS > 1) a_warp_waits_for_its_turn : cover (|rules.overlooked_q && |out.issue);
  end

`ifdef BUILT_IN
  if (1) begin : claims
    always_comb some_warp_is_fetched : assert (|out.fetch == |in.fetchable);
  end
`endif
endmodule
