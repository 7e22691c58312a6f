// What every warp scheduler has: the live warps, the barriers, the sharing of the units, each
// slot's last warp and the round-robin fetch pick. warp_core.vh connects it.
//
// The policy says which warps it holds, is told which are then eligible, and issues one of those in
// each slot that has any. No output depends on issue_i within a cycle; only able_o, eligible_o and
// quiet_o depend on held_i.
module warp_core #(
    parameter WARPS    = 48,
    parameter BLOCKS   = 8,
    parameter SLOTS    = 2,
    parameter BARRIERS = BLOCKS < 8 ? 16 : 2 * BLOCKS
) (
    // Signals of the port.
    input  wire                clk_i,
    input  wire                rst_ni,
    input  wire [   WARPS-1:0] ready_i,
    input  wire [   WARPS-1:0] sfu_i,
    input  wire [   WARPS-1:0] lsu_i,
    input  wire [   WARPS-1:0] fetchable_i,
    input  wire [         2:0] sp_free_i,
    input  wire [         2:0] sfu_free_i,
    input  wire [         2:0] lsu_free_i,
    input  wire                slot_fetch_i,
    input  wire                launch_i,
    input  wire                launch_last_i,
    input  wire [         5:0] launch_warp_i,
    input  wire [         4:0] launch_block_i,
    input  wire [BARRIERS-1:0] launch_barriers_i,
    input  wire                exit_i,
    input  wire                arrive_i,
    input  wire [         5:0] event_warp_i,
    input  wire [         4:0] event_block_i,
    input  wire                arrive_waits_i,
    input  wire [         5:0] arrive_barrier_i,
    input  wire [         5:0] arrive_warps_i,
    output wire [   WARPS-1:0] waiting_o,
    output wire [   WARPS-1:0] released_o,
    output wire                quiet_o,

    // From the policy and to it; warp_core.vh has their meanings.
    input  wire [WARPS-1:0] held_i,
    input  wire [WARPS-1:0] issue_i,
    input  wire             settled_i,
    output wire [WARPS-1:0] launched_o,
    output wire [WARPS-1:0] live_o,
    output wire [WARPS-1:0] able_o,
    output wire [WARPS-1:0] eligible_o,
    output wire [WARPS-1:0] last_o,
    output wire [WARPS-1:0] fetch_in_turn_o,
    output wire             complete_o,
    output wire [      4:0] complete_block_o
);
  `include "warp_masks.vh"

  assign launched_o = warp_if(launch_i, launch_warp_i);

  warp_table #(.WARPS(WARPS), .BLOCKS(BLOCKS)) warps (
      .clk_i            (clk_i),
      .rst_ni           (rst_ni),
      .launch_i         (launch_i),
      .launched_i       (launched_o),
      .launch_last_i    (launch_last_i),
      .launch_block_i   (launch_block_i),
      .launch_barriers_i(launch_barriers_i),
      .exit_i           (exit_i),
      .arrive_i         (arrive_i),
      .event_warp_i     (event_warp_i),
      .event_block_i    (event_block_i),
      .arrive_waits_i   (arrive_waits_i),
      .arrive_barrier_i (arrive_barrier_i),
      .arrive_warps_i   (arrive_warps_i),
      .live_o           (live_o),
      .waiting_o        (waiting_o),
      .released_o       (released_o),
      .complete_o       (complete_o),
      .complete_block_o (complete_block_o)
  );

  assign able_o = ready_i & ~waiting_o & ~held_i;

  wire [WARPS-1:0] sp = ~sfu_i & ~lsu_i;
  wire [WARPS-1:0] sp_served, sfu_served, lsu_served;
  wire sp_settled, sfu_settled, lsu_settled;

  warp_unit_class #(.WARPS(WARPS), .SLOTS(SLOTS)) sp_units (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .free_i   (sp_free_i),
      .request_i(able_o & sp),
      .served_o (sp_served),
      .settled_o(sp_settled)
  );

  warp_unit_class #(.WARPS(WARPS), .SLOTS(SLOTS)) sfu_units (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .free_i   (sfu_free_i),
      .request_i(able_o & sfu_i),
      .served_o (sfu_served),
      .settled_o(sfu_settled)
  );

  warp_unit_class #(.WARPS(WARPS), .SLOTS(SLOTS)) lsu_units (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .free_i   (lsu_free_i),
      .request_i(able_o & lsu_i),
      .served_o (lsu_served),
      .settled_o(lsu_settled)
  );

  assign eligible_o = able_o & (sp & sp_served | sfu_i & sfu_served | lsu_i & lsu_served);

  warp_last #(.WARPS(WARPS), .SLOTS(SLOTS)) history (
      .clk_i     (clk_i),
      .launched_i(launched_o),
      .eligible_i(eligible_o),
      .issue_i   (issue_i),
      .last_o    (last_o)
  );

  warp_fetch #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .slot_fetch_i(slot_fetch_i),
      .fetchable_i (fetchable_i),
      .fetch_o     (fetch_in_turn_o)
  );

  // An event takes up to two more clocks to reach every register that depends on it.
  wire       any_event = launch_i | exit_i | arrive_i;
  reg  [1:0] recent_events_q;
  always @(posedge clk_i) recent_events_q <= rst_ni ? {recent_events_q[0], any_event} : 2'b00;

  assign quiet_o = &{settled_i, sp_settled, sfu_settled, lsu_settled} &&
                   ~|{eligible_o, fetchable_i, any_event, recent_events_q};

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(only_able_warps_issue, ~|(issue_i & ~able_o))
endmodule
